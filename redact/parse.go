package redact

import (
	"errors"
	"fmt"

	"github.com/controlprobe/controlprobe/internal/strictjson"
)

// ErrInvalidPublic is wrapped by every error from [ParsePublic].
var ErrInvalidPublic = errors.New("redact: invalid public report")

// publicFile is a public report as it is stored, where a node can be marked
// sensitive.
type publicFile struct {
	Public
	Nodes []struct {
		PublicNode
		Sensitive bool `json:"sensitive"`
	} `json:"nodes,omitempty"`
}

var publicFormat = strictjson.Format{
	MaxBytes: MaxPublicBytes,
	Required: []string{"$.version", "$.frames[].state"},
	MaxItems: map[string]int{
		"$.functions":        MaxPublicFunctions,
		"$.findings":         len(kindWords),
		"$.signs":            len(signWords),
		"$.validity":         len(validityWords),
		"$.frames":           MaxPublicFrames,
		"$.nodes":            MaxPublicNodes,
		"$.nodes[].findings": len(kindWords),
	},
	Ranges: map[string]strictjson.Range{
		"$.version":       {Min: 1, Max: PublicVersion},
		"$.nodes[].frame": {Max: MaxPublicFrames - 1},
		// A browser allows a page 1,000 frames. A larger number could spell something.
		"$.frames_omitted": {Max: 1000},
	},
}

// ParsePublic reads a public report from UTF-8 JSON and drops the nodes that it
// declares sensitive. Only "version" is required. It may be from 1 to
// [PublicVersion], and is kept as it is.
//
// It refuses unknown, duplicate and wrong-case keys at any depth, words outside
// the lists, trailing data, and input past the Max limits. An error gives the
// place and the cause, and never repeats a key or value from the input.
func ParsePublic(data []byte) (Public, error) {
	var file publicFile
	source, err := publicFormat.Decode(data, &file)
	if err != nil {
		return Public{}, fmt.Errorf("%w: %w", ErrInvalidPublic, err)
	}
	public := file.Public
	for i, node := range file.Nodes {
		if node.Sensitive {
			continue
		}
		if node.Frame != nil && *node.Frame >= len(public.Frames) {
			err := source.Refuse(fmt.Sprintf("$.nodes[%d].frame", i), "the node's frame is not in frames")
			return Public{}, fmt.Errorf("%w: %w", ErrInvalidPublic, err)
		}
		public.Nodes = append(public.Nodes, node.PublicNode)
	}
	return public, nil
}

// UnmarshalJSON is [ParsePublic], so that json.Unmarshal is no way around it.
func (p *Public) UnmarshalJSON(data []byte) error {
	parsed, err := ParsePublic(data)
	if err == nil {
		*p = parsed
	}
	return err
}
