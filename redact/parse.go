package redact

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"
)

// ErrInvalidPublic is wrapped by every error from [ParsePublic].
var ErrInvalidPublic = errors.New("redact: invalid public report")

// ParsePublic reads a public report from UTF-8 JSON and drops the nodes that it
// declares sensitive. Only "version" is required.
//
// It refuses unknown, duplicate and wrong-case keys at any depth, words outside
// the lists, trailing data, and input past the Max limits. An error gives the
// place and the cause, and never repeats a key or value from the input.
func ParsePublic(data []byte) (Public, error) {
	if len(data) > MaxPublicBytes {
		return Public{}, fmt.Errorf("%w: larger than %d bytes", ErrInvalidPublic, MaxPublicBytes)
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return Public{}, fmt.Errorf("%w: not UTF-8 text; save the file as UTF-8", ErrInvalidPublic)
	}
	r := newReader(bytes.TrimPrefix(data, []byte("\ufeff")))
	var p Public
	if err := p.read(r); err != nil {
		return Public{}, err
	}
	if err := r.end(); err != nil {
		return Public{}, err
	}
	return p, nil
}

// UnmarshalJSON is [ParsePublic], so that json.Unmarshal is no way around it.
func (p *Public) UnmarshalJSON(data []byte) error {
	parsed, err := ParsePublic(data)
	if err == nil {
		*p = parsed
	}
	return err
}

func (p *Public) read(r *reader) error {
	// A browser allows a page 1,000 frames. A larger number could spell something.
	const maxOmitted = 1000
	err := r.object(members{
		"version":        func() error { return r.integer(&p.Version, PublicVersion, PublicVersion) },
		"stage":          func() error { return r.word(&p.Stage) },
		"error":          func() error { return r.word(&p.Error) },
		"target":         func() error { return r.word(&p.Target) },
		"functions":      func() error { return readWords(r, &p.Functions, MaxPublicFunctions) },
		"frames":         func() error { return r.array(MaxPublicFrames, func() error { return p.readFrame(r) }) },
		"frames_omitted": func() error { return r.integer(&p.FramesOmitted, 0, maxOmitted) },
		"nodes":          func() error { return r.array(MaxPublicNodes, func() error { return p.readNode(r) }) },
	}, "version")
	if err != nil {
		return err
	}
	for _, n := range p.Nodes {
		if n.Frame != nil && *n.Frame >= len(p.Frames) {
			return fmt.Errorf("%w: $.nodes: a node's frame is not in frames", ErrInvalidPublic)
		}
	}
	return nil
}

func (p *Public) readFrame(r *reader) error {
	var f PublicFrame
	err := r.object(members{
		"state":  func() error { return r.word(&f.State) },
		"reason": func() error { return r.word(&f.Reason) },
	}, "state")
	p.Frames = append(p.Frames, f)
	return err
}

func (p *Public) readNode(r *reader) error {
	var n PublicNode
	var sensitive bool
	err := r.object(members{
		"frame":      func() error { n.Frame = new(int); return r.integer(n.Frame, 0, MaxPublicFrames-1) },
		"relation":   func() error { return r.word(&n.Relation) },
		"tag":        func() error { return r.word(&n.Tag) },
		"role":       func() error { return r.word(&n.Role) },
		"input_type": func() error { return r.word(&n.InputType) },
		"editable":   func() error { n.Editable = new(bool); return r.boolean(n.Editable) },
		"findings":   func() error { return readWords(r, &n.Findings, len(kindWords)) },
		"sensitive":  func() error { return r.boolean(&sensitive) },
	})
	if !sensitive {
		p.Nodes = append(p.Nodes, n)
	}
	return err
}
