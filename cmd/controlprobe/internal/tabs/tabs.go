// Package tabs follows the tabs of a running browser. It shows each by a number and an
// origin, since a URL is page text and an id is the browser's.
package tabs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/bridge"
	"github.com/controlprobe/controlprobe/redact"
)

// dialTimeout bounds each listing and attaching, for an address that accepts and never answers.
const dialTimeout = 15 * time.Second

// Tab is an open tab. It keeps its number for as long as it is open, and no other gets it.
type Tab struct {
	Number int           `json:"tab"`
	Origin redact.Origin `json:"origin"`
}

// List is the open tabs, by number.
type List []Tab

// String returns one line for each tab.
func (l List) String() string {
	if len(l) == 0 {
		return "no tab is open"
	}
	lines := make([]string, len(l))
	for i, tab := range l {
		lines[i] = fmt.Sprintf("tab %d: %s", tab.Number, tab.Origin)
	}
	return strings.Join(lines, "\n")
}

// Set is the tabs that may be used. It is for one goroutine at a time.
type Set struct {
	address string
	only    string   // the id of the one tab that may be used, or "" for all
	ids     []string // of every tab seen so far; a tab's number is its index plus 1
	conns   map[string]*bridge.Conn
}

// Open reaches the browser at address. If choice is not empty, the set is only the tab
// that has it as its id or, failing that, in its URL now.
func Open(ctx context.Context, address, choice string) (*Set, error) {
	s := &Set{address: address, conns: map[string]*bridge.Conn{}}
	open, err := s.refresh(ctx)
	if err != nil {
		return nil, err
	}
	if choice == "" {
		return s, nil
	}
	chosen := slices.DeleteFunc(slices.Clone(open), func(t bridge.Tab) bool { return t.ID != choice })
	if len(chosen) == 0 {
		chosen = slices.DeleteFunc(slices.Clone(open), func(t bridge.Tab) bool { return !strings.Contains(t.URL, choice) })
	}
	if len(chosen) != 1 {
		return nil, fmt.Errorf("-tab matches %d tabs, and must match one of these:\n%s", len(chosen), describe(open))
	}
	s.only, s.ids = chosen[0].ID, nil
	return s, nil
}

// describe lists tabs with their ids, for the person who must name one with -tab.
func describe(open []bridge.Tab) string {
	lines := make([]string, len(open))
	for i, tab := range open {
		lines[i] = fmt.Sprintf("  %s  %s", tab.ID, redact.OriginOf(tab.URL))
	}
	return strings.Join(lines, "\n")
}

// refresh lists the open tabs, numbers the new ones, and lets go of the closed ones.
func (s *Set) refresh(ctx context.Context) ([]bridge.Tab, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	open, err := bridge.Tabs(ctx, s.address)
	if err != nil {
		return nil, err
	}
	open = slices.DeleteFunc(open, func(t bridge.Tab) bool { return s.only != "" && t.ID != s.only })
	for _, tab := range open {
		if s.number(tab) == 0 {
			s.ids = append(s.ids, tab.ID)
		}
	}
	for id := range s.conns {
		if !slices.ContainsFunc(open, func(t bridge.Tab) bool { return t.ID == id }) {
			s.disconnect(id)
		}
	}
	slices.SortFunc(open, func(a, b bridge.Tab) int { return s.number(a) - s.number(b) })
	return open, nil
}

func (s *Set) number(tab bridge.Tab) int { return slices.Index(s.ids, tab.ID) + 1 }

func (s *Set) list(open []bridge.Tab) List {
	list := List{}
	for _, tab := range open {
		list = append(list, Tab{s.number(tab), redact.OriginOf(tab.URL)})
	}
	return list
}

// List returns the tabs that are open now.
func (s *Set) List(ctx context.Context) (List, error) {
	open, err := s.refresh(ctx)
	return s.list(open), err
}

// Client returns a client on the tab with a number, or for 0 on the only tab. It never
// picks among several.
func (s *Set) Client(ctx context.Context, number int) (*cdp.Client, error) {
	open, err := s.refresh(ctx)
	if err != nil {
		return nil, err
	}
	switch i := slices.IndexFunc(open, func(t bridge.Tab) bool { return s.number(t) == number }); {
	case len(open) == 0:
		return nil, errors.New("no tab is open")
	case number == 0 && len(open) > 1:
		return nil, fmt.Errorf("several tabs are open; name one as tab:\n%s", s.list(open))
	case number != 0 && i < 0:
		return nil, fmt.Errorf("tab %d is not open; these are:\n%s", number, s.list(open))
	default:
		return s.connect(ctx, open[max(i, 0)].ID)
	}
}

// Only is Client for the only tab, with an error that is meant for a person.
func (s *Set) Only(ctx context.Context) (*cdp.Client, error) {
	open, err := s.refresh(ctx)
	switch {
	case err != nil:
		return nil, err
	case len(open) == 0:
		return nil, errors.New("no tab is open")
	case len(open) > 1:
		return nil, fmt.Errorf("several tabs are open; name one with -tab, by its id or part of its URL:\n%s", describe(open))
	}
	return s.connect(ctx, open[0].ID)
}

func (s *Set) connect(ctx context.Context, id string) (*cdp.Client, error) {
	if s.conns[id] == nil {
		ctx, cancel := context.WithTimeout(ctx, dialTimeout)
		defer cancel()
		conn, err := bridge.Attach(ctx, s.address, id)
		if err != nil {
			return nil, err
		}
		s.conns[id] = conn
	}
	return s.conns[id].Client, nil
}

// Drop ends the connection behind a client that has failed, so that the next use dials again.
func (s *Set) Drop(client *cdp.Client) {
	for id, conn := range s.conns {
		if conn.Client == client {
			s.disconnect(id)
		}
	}
}

func (s *Set) disconnect(id string) {
	_ = s.conns[id].Close() // nothing more can be done for it
	delete(s.conns, id)
}

// Close ends every connection, and leaves the tabs open.
func (s *Set) Close() {
	for id := range s.conns {
		s.disconnect(id)
	}
}
