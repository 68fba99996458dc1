// Package evidence answers the questions that several rules ask of a site's
// description, and puts the answers into words.
package evidence

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
)

// Paths returns the paths that the rules judge: a local operation has no
// server to protect, and a cancelled path tells only whether the site waits.
func Paths(site *retry.Site) []*retry.Path {
	return slices.DeleteFunc(slices.Clone(site.Paths), func(p *retry.Path) bool {
		return !p.Op.Remote || p.Cancelled
	})
}

// Waits returns the waits between the attempts of a path, in order, without
// those of the sites further down.
func Waits(p *retry.Path) []retry.Wait { return own(slices.Concat(p.Schedule.Gaps...)) }

func own(gap retry.Gap) retry.Gap {
	return slices.DeleteFunc(slices.Clone(gap), func(w retry.Wait) bool { return w.Inner })
}

// MainWait returns the wait that makes up most of the path's schedule. It reports
// false if the path has no wait worth the name.
func MainWait(p *retry.Path) (main retry.Wait, ok bool) {
	for _, gap := range p.Schedule.Gaps {
		for i, w := range gap {
			if !w.Inner && !gap[i:i+1].Immediate() && (!ok || outweighs(w, main)) {
				main, ok = w, true
			}
		}
	}
	return main, ok
}

// NoWait says of a path that it has no [MainWait].
const NoWait = "there is no wait worth the name"

// outweighs prefers a sleep or a timer to what merely may block, and then the
// longer wait, taking an unknown length for a long one.
func outweighs(w, other retry.Wait) bool {
	if w.Timed() != other.Timed() {
		return w.Timed()
	}
	return other.Span.Known && (!w.Span.Known || w.Span.Max > other.Span.Max)
}

// ImmediateGap returns a gap of the path that holds no wait. It looks past the
// first: one quick second try is fine.
func ImmediateGap(p *retry.Path) (retry.Gap, bool) {
	for i, gap := range p.Schedule.Gaps {
		if i > 0 && gap.Immediate() {
			return gap, true
		}
	}
	return nil, false
}

// Unjittered reports whether the path's wait grows exponentially, and no
// random value reaches it.
func Unjittered(p *retry.Path) bool { return WhyNotUnjittered(p) == "" }

// WhyNotUnjittered returns the reason why a path lacks no jitter, or "" if it does.
func WhyNotUnjittered(p *retry.Path) string {
	_, waits := MainWait(p)
	switch {
	case !waits:
		return NoWait
	case slices.ContainsFunc(Waits(p), func(w retry.Wait) bool { return w.Random && w.Drawn }):
		return "a random value reaches the wait"
	case slices.ContainsFunc(Waits(p), func(w retry.Wait) bool { return w.Random }):
		return "code that is out of sight may add jitter"
	case p.Attempts.N == 2:
		return "a single wait does not grow"
	case p.Schedule.Growth != retry.Exponential:
		return "the wait is not seen to grow exponentially"
	}
	return ""
}

// Advised reports whether a wait on the path, at any depth, derives from the
// server's answer.
func Advised(p *retry.Path) bool {
	return slices.ContainsFunc(slices.Concat(p.Schedule.Gaps...), func(w retry.Wait) bool { return w.Advised })
}

// Counted reports whether a count ends the path.
func Counted(p *retry.Path) bool { return p.Attempts.N > 0 || p.Bounded(retry.Counted) }

// Limited reports whether a count or a deadline ends the path.
func Limited(p *retry.Path) bool { return Counted(p) || p.Bounded(retry.Deadline) }

// Endless reports whether nothing at all can end the path.
func Endless(p *retry.Path) bool { return p.Attempts.N == 0 && len(p.Bounds) == 0 }

// Conflict reports whether the server refused a write that lost a race.
func Conflict(f retry.Failure) bool {
	return f.Class == trace.Conflict || f.Status == http.StatusConflict || f.Status == http.StatusPreconditionFailed
}

// OwnError reports whether a failure is one error of the project's own.
func OwnError(f retry.Failure) bool { return f.OwnError && f.Status == 0 && f.Code == "" }

// Slip returns the site's first slip of one of these kinds.
func Slip(site *retry.Site, kinds ...trace.SlipKind) (retry.Slip, bool) {
	for _, slip := range site.Slips {
		if slices.Contains(kinds, slip.Kind) {
			return slip, true
		}
	}
	return retry.Slip{}, false
}
