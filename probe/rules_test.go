package probe

import (
	"fmt"
	"testing"
)

func TestJoinFindings(t *testing.T) {
	for want, c := range map[string]struct {
		own   depths
		above []depths
	}{
		"[]":                                    {depths{"page text": 0}, nil},
		"[disabled covered (frame above)]":      {depths{"aria_disabled": 0, "disabled": 0}, []depths{{}, {"covered": 0}}},
		"[inert (ancestor 2)]":                  {depths{"inert": 2, "covered": 0}, []depths{{"inert": 1}}},
		"[readonly not_rendered (frame above)]": {depths{"not_rendered": 0, "zero_size": 0, "readonly": 0}, []depths{{"not_rendered": 3}}},
		"[zero_size (frame above)]":             {depths{"offscreen": 0}, []depths{{"zero_size": 0}}},
	} {
		if got := fmt.Sprint(joinFindings(c.own, c.above)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestShareDetails(t *testing.T) {
	plain := func(n int) (entries []entry) {
		for id := range n {
			entries = append(entries, entry{ID: id, Rendered: true})
		}
		return entries
	}
	late := func(e entry) []entry { e.ID = 99; return append(plain(8), e) }
	for want, bids := range map[string][]bid{
		"[[] []]":                  {{}, {}},
		"[[0 1 2] [0 1 2] [0 1]]":  {{entries: plain(8), rendered: true}, {entries: plain(8), rendered: true}, {entries: plain(8), rendered: true}},
		"[[0] [0 1 2 3 4 5 6]]":    {{entries: plain(8)}, {entries: plain(7), rendered: true}},
		"[[0 1 2 3] [99 0 1 2]]":   {{entries: plain(8), rendered: true}, {entries: late(entry{Relation: "target"}), rendered: true, hasTarget: true}},
		"[[99 0 1 2 3 4 5 6] []]":  {{entries: late(entry{Focused: true}), rendered: true, hasFocus: true}, {}},
		"[[0 1 2 3] [0 1 2 3] []]": {{entries: late(entry{Focused: true}), rendered: true}, {entries: late(entry{Relation: "inside_target"}), rendered: true}, {}},
		"[[99 0 1 2 3 4 5] [99]]":  {{entries: late(entry{Relation: "target", Matched: true}), rendered: true, hasTarget: true}, {entries: late(entry{Relation: "target", Matched: true})}},
	} {
		var ids [][]int
		for _, won := range shareDetails(bids, true) {
			ids = append(ids, nil)
			for _, e := range won {
				ids[len(ids)-1] = append(ids[len(ids)-1], e.ID)
			}
		}
		if got := fmt.Sprint(ids); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
