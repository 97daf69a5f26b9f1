package probetest

import (
	"fmt"
	"slices"
)

const (
	diffContext  = 2  // unchanged lines shown on each side of a change
	maxDiffLines = 80 // the rest are only counted
)

// edit is a line that is kept (' '), only wanted ('-') or only got ('+').
type edit struct {
	mark rune
	line
}

func (e edit) isChange() bool { return e.mark != ' ' }

// diffLines returns a line diff with the wanted lines' numbers, or nil if there is no difference.
func diffLines(want []line, got []string) (diff []string) {
	edits := editsOf(want, got)
	last := -1
	for i, e := range edits {
		if !slices.ContainsFunc(edits[max(0, i-diffContext):min(len(edits), i+diffContext+1)], edit.isChange) {
			continue
		}
		if last >= 0 && i > last+1 {
			diff = append(diff, "   ...")
		}
		number := ""
		if last = i; e.number > 0 {
			number = fmt.Sprint(e.number)
		}
		diff = append(diff, fmt.Sprintf("%c %4s  %s", e.mark, number, e.text))
	}
	if more := len(diff) - maxDiffLines; more > 0 {
		return append(diff[:maxDiffLines], fmt.Sprintf("and %d more lines", more))
	}
	return diff
}

// editsOf finds the fewest edits, counting a changed line as one. A form has runs of equal
// lines, and a longest common subsequence would show a change as a removal at another place.
func editsOf(want []line, got []string) (edits []edit) {
	// cost[i][j] is how many edits turn want[i:] into got[j:].
	cost := make([][]uint16, len(want)+1)
	for i := len(want); i >= 0; i-- {
		cost[i] = make([]uint16, len(got)+1)
		for j := len(got); j >= 0; j-- {
			switch {
			case i == len(want) || j == len(got):
				cost[i][j] = uint16(len(want) - i + len(got) - j)
			case want[i].text == got[j]:
				cost[i][j] = cost[i+1][j+1]
			default:
				cost[i][j] = 1 + min(cost[i+1][j+1], cost[i+1][j], cost[i][j+1])
			}
		}
	}
	for i, j := 0, 0; i < len(want) || j < len(got); {
		switch hasBoth := i < len(want) && j < len(got); {
		case hasBoth && want[i].text == got[j]:
			edits, i, j = append(edits, edit{' ', want[i]}), i+1, j+1
		case hasBoth && cost[i][j] > cost[i+1][j+1]:
			edits, i, j = append(edits, edit{'-', want[i]}, edit{'+', line{text: got[j]}}), i+1, j+1
		case i < len(want) && cost[i][j] > cost[i+1][j]:
			edits, i = append(edits, edit{'-', want[i]}), i+1
		default:
			edits, j = append(edits, edit{'+', line{text: got[j]}}), j+1
		}
	}
	return edits
}
