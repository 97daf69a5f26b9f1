package probe

import (
	"slices"

	"github.com/controlprobe/controlprobe/redact"
)

// depths holds what one document observed: for each kind, how far above the
// element its cause is. A key outside the closed list is never looked up.
type depths map[string]int

// outOfSight is what says nothing new about a field that cannot be seen.
var outOfSight = []redact.Kind{
	redact.KindCovered, redact.KindNoPointerEvents, redact.KindZeroSize, redact.KindOffscreen,
	redact.KindTransparent, redact.KindMoving,
}

// echoes lists, for an obstacle, the findings that only repeat it.
var echoes = map[redact.Kind][]redact.Kind{
	redact.KindDisabled:        {redact.KindAriaDisabled},
	redact.KindNotRendered:     append([]redact.Kind{redact.KindInvisible}, outOfSight...),
	redact.KindInvisible:       outOfSight,
	redact.KindInert:           {redact.KindCovered},
	redact.KindBehindModal:     {redact.KindCovered},
	redact.KindNoPointerEvents: {redact.KindCovered},
	redact.KindZeroSize:        {redact.KindCovered, redact.KindOffscreen},
	redact.KindOffscreen:       {redact.KindCovered},
}

// joinFindings makes one list of what a field's own document and those above it
// observed, with each kind at most once and no echoes.
func joinFindings(own depths, above []depths) []Finding {
	findings := []Finding{}
	var repeated []redact.Kind
	for _, kind := range redact.Kind("").Words() {
		depth, isOwn := own[string(kind)]
		isAbove := slices.ContainsFunc(above, func(d depths) bool { _, ok := d[string(kind)]; return ok })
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
