package plan_test

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
	"github.com/controlprobe/controlprobe/redact"
)

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// forSeeds checks a property on many seeded inputs, and stops at the first that breaks it.
func forSeeds(t *testing.T, property func(*rand.Rand)) {
	t.Helper()
	for seed := range uint64(2000) {
		if property(rand.New(rand.NewPCG(seed, 0))); t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}

func oneIn(r *rand.Rand, n int) bool { return r.IntN(n) == 0 }

func anyOf[T any](r *rand.Rand, values []T) T { return values[r.IntN(len(values))] }

// someOf keeps each value with a chance of one in n.
func someOf[T any](r *rand.Rand, n int, values []T) (some []T) {
	for _, value := range values {
		if oneIn(r, n) {
			some = append(some, value)
		}
	}
	return some
}

// A tab is the scans of a page. A frame's id is its path: "t" is the top frame, and "tab"
// is child b of its child a.
type tab []seen.Scan

// tabOf gives scans of the top frame and some more, all read and in one process, with one
// field each. Parents must come first, and a frame's reference is its place among its
// siblings, from 1.
func tabOf(ids ...seen.FrameID) tab {
	var scans tab
	for _, id := range append([]seen.FrameID{"t"}, ids...) {
		s := seen.Scan{ID: id, Parent: id[:len(id)-1], Process: "t", Identity: seen.Identity{Loader: "first"}, Summary: seen.Summary{HasContent: true}}
		if id != "t" {
			parent := scans.scan(s.Parent)
			n := len(parent.Places)
			parent.Places = append(parent.Places, seen.Place{Frame: id, Ref: seen.Ref(n + 1), Order: n, Area: 100})
		}
		scans = append(scans, s)
	}
	return scans
}

func (scans tab) scan(id seen.FrameID) *seen.Scan {
	for i := range scans {
		if scans[i].ID == id {
			return &scans[i]
		}
	}
	panic("no scan " + id)
}

func (scans tab) place(id seen.FrameID) *seen.Place {
	places := scans.scan(scans.scan(id).Parent).Places
	for i := range places {
		if places[i].Frame == id {
			return &places[i]
		}
	}
	panic("no place " + id)
}

// fail leaves a frame with no summary, as a scan that failed has.
func (scans tab) fail(id seen.FrameID, reason redact.Reason) {
	s := scans.scan(id)
	s.Failure, s.Summary = reason, seen.Summary{}
}

// addUnscanned gives a document a frame that no scan is of, with the reference 9.
func (scans tab) addUnscanned(parent seen.FrameID) {
	s := scans.scan(parent)
	s.Places = append(s.Places, seen.Place{Frame: "late", Ref: 9, Order: 9})
}

func (scans tab) join() plan.Tree { return plan.Join(scans, seen.Stamp{}, nil) }

// randomTab has up to most frames below the top one.
func randomTab(r *rand.Rand, most int) tab {
	ids := []seen.FrameID{"t"}
	for i := range r.IntN(most + 1) {
		ids = append(ids, anyOf(r, ids)+seen.FrameID(rune('A'+i)))
	}
	return tabOf(ids[1:]...)
}

func idsOf(tree plan.Tree) string {
	var ids []string
	for _, f := range tree {
		ids = append(ids, string(f.ID))
	}
	return strings.Join(ids, " ")
}

// element is in the viewport, with findings of its own. It has a point unless one of them blocks a click.
func element(ref seen.Ref, kinds ...redact.Kind) plan.Element {
	e := plan.Element{Spot: plan.Spot{Frame: "t", Ref: ref}, InViewport: true, Point: &[2]float64{5, 5}}
	for _, kind := range kinds {
		e.Findings = append(e.Findings, plan.Finding{Kind: kind, Source: redact.SourceSelf})
		if kind.Blocks() && kind != redact.KindReadonly && kind != redact.KindNotEditable {
			e.Point = nil
		}
	}
	return e
}

// under is an element with a cover over it.
func under(cover redact.CoverKind, ref seen.Ref, kinds ...redact.Kind) plan.Element {
	e := element(ref, kinds...)
	e.Cover = &plan.Cover{Cover: seen.Cover{Ref: 99, Kind: cover}, Frame: "t"}
	return e
}

// with returns a changed copy.
func with[T any](value T, change func(*T)) T {
	change(&value)
	return value
}

func randomElement(r *rand.Rand, ref seen.Ref) plan.Element {
	kinds := someOf(r, 20, redact.Kind("").Words())
	if oneIn(r, 5) {
		return under(anyOf(r, redact.CoverKind("").Words()), ref, append(kinds, redact.KindCovered)...)
	}
	return element(ref, kinds...)
}
