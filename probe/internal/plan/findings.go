package plan

import (
	"maps"
	"slices"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/redact"
)

// Finding has the fields of probe.Finding.
type Finding struct {
	Kind   redact.Kind
	Source redact.Source
	Depth  int
}

var (
	covers = []redact.Kind{redact.KindCovered, redact.KindPartlyCovered, redact.KindCoveredUntilScrolled}
	// placement is what depends on sizes and positions.
	placement = slices.Concat(covers, []redact.Kind{redact.KindZeroSize, redact.KindOffscreen})
	// outOfSight is what says nothing new about a field that cannot be seen.
	outOfSight = slices.Concat(placement, []redact.Kind{redact.KindNoPointerEvents, redact.KindFacingAway, redact.KindTransparent, redact.KindMoving})
)

// echoes lists, for an obstacle, the findings that only repeat it.
var echoes = map[redact.Kind][]redact.Kind{
	redact.KindDisabled:             {redact.KindAriaDisabled},
	redact.KindNotRendered:          append([]redact.Kind{redact.KindInvisible}, outOfSight...),
	redact.KindInvisible:            outOfSight,
	redact.KindInert:                covers,
	redact.KindBehindModal:          covers,
	redact.KindNoPointerEvents:      covers,
	redact.KindZeroSize:             append([]redact.Kind{redact.KindOffscreen}, covers...),
	redact.KindOffscreen:            covers,
	redact.KindFacingAway:           covers,
	redact.KindCovered:              {redact.KindPartlyCovered, redact.KindCoveredUntilScrolled},
	redact.KindCoveredUntilScrolled: {redact.KindPartlyCovered},
}

// JoinFindings makes one list of what a field's own document and then each above it
// observed, with each kind at most once and no echoes.
func JoinFindings(trail []seen.Observation) []Finding {
	observed := make([]map[redact.Kind]int, len(trail))
	for i, o := range trail {
		observed[i] = maps.Clone(o.Findings)
		if slices.ContainsFunc(trail[i+1:], func(above seen.Observation) bool { return above.Skipped }) {
			maps.DeleteFunc(observed[i], func(kind redact.Kind, _ int) bool { return slices.Contains(placement, kind) })
		}
	}
	findings := []Finding{}
	var repeated []redact.Kind
	for _, kind := range redact.Kind("").Words() {
		depth, isOwn := observed[0][kind]
		isAbove := slices.ContainsFunc(observed[1:], func(kinds map[redact.Kind]int) bool { _, ok := kinds[kind]; return ok })
		// In a frame with no box, every field seems to have none of its own.
		inherited := kind == redact.KindNotRendered || kind == redact.KindZeroSize
		switch {
		case isAbove && (inherited || !isOwn):
			findings = append(findings, Finding{Kind: kind, Source: redact.SourceFrame})
		case isOwn && depth > 0:
			findings = append(findings, Finding{Kind: kind, Source: redact.SourceAncestor, Depth: depth})
		case isOwn:
			findings = append(findings, Finding{Kind: kind, Source: redact.SourceSelf})
		default:
			continue
		}
		repeated = append(repeated, echoes[kind]...)
	}
	return slices.DeleteFunc(findings, func(f Finding) bool { return slices.Contains(repeated, f.Kind) })
}
