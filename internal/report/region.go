package report

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"sort"
)

// A span is the source from pos up to end.
type span struct{ pos, end token.Pos }

func spanAt(pos token.Pos) span { return span{pos, pos + 1} }

// A region is a set of positions, as sorted spans that do not overlap.
type region []span

func union(spans []span) (r region) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.pos, b.pos) })
	for _, s := range spans {
		if last := len(r) - 1; last >= 0 && s.pos <= r[last].end {
			r[last].end = max(r[last].end, s.end)
		} else if s.pos < s.end {
			r = append(r, s)
		}
	}
	return r
}

func regionOf(files []*ast.File) region {
	var spans []span
	for _, file := range files {
		spans = append(spans, span{file.FileStart, file.FileEnd})
	}
	return union(spans)
}

func (r region) overlaps(s span) bool {
	i := sort.Search(len(r), func(i int) bool { return r[i].end > s.pos })
	return i < len(r) && r[i].pos < s.end
}

func (r region) contains(pos token.Pos) bool { return r.overlaps(spanAt(pos)) }
