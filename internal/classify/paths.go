package classify

import (
	"go/token"
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// paths returns a path for each failure that is retried.
func (o *operation) paths() (paths []*retry.Path) {
	for _, t := range o.Failures {
		paths = append(paths, o.pathsOf(t)...)
	}
	o.addWaysOut(paths)
	shareAdvice(paths)
	if o.hasCatalogue() {
		for _, p := range paths {
			p.Failure.Named = p.Failure.Named && p.Failure.Own
		}
	}
	if p := o.cancelledPath(paths); p != nil {
		paths = append(paths, p)
	}
	return paths
}

// pathsOf returns the paths that a trial stands for: one for each of its statuses.
func (o *operation) pathsOf(t *trace.Trial) (paths []*retry.Path) {
	if !t.Real.Repeats() {
		o.dismiss(t, "the failure is not repeated")
		return nil
	}
	statuses := t.Statuses
	if len(statuses) == 0 {
		statuses = []int{0}
	}
	var pace *retry.Path // which is the same for all
	var reason string
	for _, status := range statuses {
		f := o.failureOf(t, status)
		if reason = o.whyNoRetry(t, f); reason != "" {
			continue
		}
		if pace == nil {
			if pace, reason = o.paceOf(t); reason != "" {
				break
			}
		}
		p := *pace
		p.Failure, p.Bounds = f, slices.Clip(p.Bounds)
		p.Op, p.Inner = o.describe(t.Real, f), o.innerSites(t.Real, f)
		o.describeChanges(&p, t)
		p.Advice = o.adviceOf(&p, t)
		paths = append(paths, &p)
	}
	if len(paths) == 0 {
		o.dismiss(t, reason)
		return nil
	}
	o.addSlips(paths[0], t.Real)
	return paths
}

func (o *operation) describe(t *trace.Trace, f retry.Failure) retry.Operation {
	op := retry.Operation{
		Name: o.Name, Place: o.site.PlaceOf(o.At), HTTP: o.HTTP || o.Handshake, Callback: o.Callback,
		Remote: o.Reach != trace.Local, Assumed: o.Reach == trace.Assumed, Trace: o.Operation,
	}
	r, ok := o.requestOf(t, f)
	if ok {
		op.Requests = []retry.Request{r}
	}
	switch path := r.URL.Path(); {
	case r.Method == "" || o.site.Form == trace.ClientSetup: // whose request is only a sample
		if o.HTTP && !o.Hook {
			op.Name = "HTTP request"
		}
	case path != "":
		op.Name = r.Method + " " + path
	default:
		op.Name = r.Method + " request"
	}
	op.Probe = (r.Method == http.MethodGet || r.Method == http.MethodHead) && (o.StatusOnly || known.HealthURL(r.URL))
	op.Poll = o.site.Form == trace.Callback && o.Rejects && r.Method == http.MethodGet
	return op
}

// innerSites returns the sites that repeat the operation within one attempt, outermost first.
func (o *operation) innerSites(t *trace.Trace, f retry.Failure) (sites []retry.Inner) {
	if f.Class == trace.Particular && f.Code == "" {
		return nil
	}
	if f.Status == 0 && slices.ContainsFunc(firstGap(t), func(e trace.Event) bool { return e.Kind == trace.ReadAdvice && !e.At.Own }) {
		return nil // an SDK's error is taken to come with advice, which may be all that the inner site repeats
	}
	polls := filter(early(o.Success.Real), is(trace.Inner))
	loops := filter(firstGap(t), func(e trace.Event) bool { return e.Kind == trace.Inner && !slices.ContainsFunc(polls, at(e.At)) })
	slices.Reverse(loops)
	for i, e := range loops {
		if slices.ContainsFunc(loops[:i], at(e.At)) || variesWithin(t) {
			continue
		}
		inner := retry.Inner{Name: e.At.Func, Place: o.site.PlaceOf(e.At), Call: o.site.PlaceOf(e.At.InProject())}
		if inner.Attempts.Setting = e.Text; e.Text == "" {
			inner.Attempts.N = e.Count
		}
		switch {
		case e.At.Code == trace.Model && e.At.PackageName == "":
			if f.Class != trace.AnyError && f.Class != trace.Transient {
				continue // which errors it retries is out of sight
			}
			inner.Name = "a library"
		case e.At.Code >= trace.Foreign:
			inner.Name = e.At.PackageName
		}
		sites = append(sites, inner)
	}
	if inner, ok := o.builtIn(f); ok {
		sites = append(sites, inner)
	}
	return sites
}

// builtIn returns the retries that the operation's SDK makes after a failure.
func (o *operation) builtIn(f retry.Failure) (retry.Inner, bool) {
	if o.SDK == nil || o.SDK.Unknown || o.SDK.Attempts == 1 {
		return retry.Inner{}, false
	}
	sdk, place := known.SDKOf(o.SDK.Path), o.site.PlaceOf(o.At)
	inner := retry.Inner{Name: sdk.Name, Place: place, Call: place, Attempts: retry.Count{N: o.SDK.Attempts}}
	inner.BuiltIn = &retry.BuiltIn{Default: o.SDK.Default, Obeys: sdk.Obeys, Off: sdk.Off}
	return inner, isRetriedBy(sdk, f)
}

func isRetriedBy(sdk *known.SDK, f retry.Failure) bool {
	if f.Status != 0 {
		return sdk.Repeats(f.Status)
	}
	switch f.Class {
	case trace.AnyError, trace.Transient:
		return sdk.RepeatsOutage()
	case trace.Timeout, trace.Unsent, trace.Broken:
		return sdk.Network
	}
	return false
}

// cancelledPath returns the path that a site takes which tests its context, and goes on either way.
func (o *operation) cancelledPath(paths []*retry.Path) *retry.Path {
	t := o.Cancelled
	if t == nil || len(t.Attempts) < firstAttempts {
		return nil
	}
	ignoresEnd := func(e trace.Event) bool { return e.Value.Shape == trace.Done && e.Value.ID != 0 && !steers(e) }
	for _, p := range paths {
		if slices.ContainsFunc(forks(p.Trial.Real.Last().Before), ignoresEnd) {
			ended := *p
			ended.Cancelled, ended.Schedule, ended.Turn = true, retry.Schedule{Gaps: o.gapsOf(t)}, o.turnOf(t)
			ended.Trial = &trace.Trial{Outcome: p.Trial.Outcome, Real: t, Free: t}
			return &ended
		}
	}
	return nil
}

func (o *operation) turnOf(t *trace.Trace) token.Pos {
	if turns := filter(t.Last().Before, is(trace.Turn)); len(turns) > 0 {
		return o.site.PlaceOf(turns[0].At).At
	}
	return o.site.Pos
}

// isInTransaction reports whether the operation is one of several steps that all start over.
func (o *operation) isInTransaction() bool {
	isFellow := func(other *trace.Operation) bool { return other != o.Operation && other.At.OwnCall() == o.At.OwnCall() }
	return o.TakesFunc || o.At.OwnCall() != nil && slices.ContainsFunc(o.site.Trace.Operations, isFellow)
}

// describeChanges works out what a path does to make the next attempt differ.
func (o *operation) describeChanges(p *retry.Path, t *trace.Trial) {
	ahead, gap, f := t.Real.Attempts[0].Before, firstGap(t.Real), p.Failure
	change := o.changeAt(t.Real, 1)
	calls := has(gap, trace.Call)
	extra := slices.ContainsFunc(gap, func(e trace.Event) bool {
		return e.Kind == trace.Call && !slices.ContainsFunc(ahead, at(e.At))
	})
	usual := o.routineEvents(t)
	acts := func(events []trace.Event) bool {
		return slices.ContainsFunc(events, func(e trace.Event) bool {
			return e.Kind == trace.Write && e.Value.Shape != trace.Number && e.Value.Shape != trace.Error && !slices.ContainsFunc(usual, at(e.At))
		})
	}
	// The site knows what went wrong, so whatever it does is taken for the cure.
	refused := f.Status >= http.StatusMultipleChoices && f.Status < http.StatusInternalServerError && f.Status != http.StatusTooManyRequests
	diagnosed := refused && f.Named || f.Narrowed && extra || f.Code == "Unauthenticated" ||
		f.Status == 0 && (f.Class == trace.Particular && f.Code == "" || f.Class == trace.Stale)

	p.Traced, p.FailsOver = has(gap, trace.Log), variesWithin(t.Real)
	p.LooksUp = calls && slices.ContainsFunc(forks(gap), func(e trace.Event) bool {
		return e.Value.From.Has(origin.Answer) && steers(e) && e.At.Own
	})
	p.Rereads = relationOf(change) == reread || diagnosed && calls && !extra ||
		f.Class == trace.Conflict && (o.isInTransaction() || o.leadsToCall())
	switch {
	case relationOf(change) == corrected, has(gap, trace.Pick),
		diagnosed && (acts(gap) && !acts(ahead) || change.Headers),
		f.Named && f.Status == http.StatusUnauthorized && acts(gap):
		p.Corrective = true
	case extra && (diagnosed || !p.LooksUp && (f.Status == 0 || o.kind != retry.Retry)):
		p.Corrective = true // it signs in, or connects again
	case o.kind != retry.Retry && calls && has(ahead, trace.Call) && f.Status != http.StatusTooManyRequests:
		p.Corrective = true // it starts over after a session that had worked
	case o.PerItem:
		p.Corrective = true // each round takes the items that are left
	case o.Hook && slices.ContainsFunc(t.Conditions, func(c trace.Condition) bool { return c.Own && c.At.Own }):
		p.Corrective = true // the callback asks to be run again
	}
}

// routineEvents returns what a retry does after success, and after an outage that is not
// the trial's own failure. None of that is a cure for anything in particular.
func (o *operation) routineEvents(t *trace.Trial) []trace.Event {
	if o.kind != retry.Retry {
		return nil
	}
	events := early(o.Success.Real)
	for _, other := range o.Failures {
		if other != t && other.Real.Repeats() && len(other.Conditions) == 0 && slices.Contains(other.Statuses, http.StatusInternalServerError) {
			events = append(events, firstGap(other.Real)...)
		}
	}
	return events
}

// leadsToCall reports whether another remote call follows the operation's success, as
// a write does the read that it is built from.
func (o *operation) leadsToCall() bool {
	return slices.ContainsFunc(o.Success.Real.Exits, func(e trace.Exit) bool { return has(e.Events, trace.Call) })
}
