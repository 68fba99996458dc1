package inventory

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/inventory/quota"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
)

// An inventory is all that the formats print.
type inventory struct {
	entries []*entry     // worst first
	targets []*target    // worst first
	quota   *quota.Quota // nil without -quota
}

// An entry is a retry site as it is listed. It holds no syntax and no
// token.Pos, so that it outlives its package.
type entry struct {
	position position
	endLine  int
	source   []string // the first lines, from position.line on

	pkg, function string
	kind          retry.Kind
	form          trace.Form
	library       string
	helper        string
	unjudged      string

	home    home
	wiredAt []position // the calls in other packages whose settings the policies have

	policies   []*policy // empty if unjudged
	retryAfter retryAfter
	key        keyUse
	findings   []finding

	limit     limit
	countLine int // of the one test that counts the attempts, if there is one

	routes []*route
	loop   loopRef // of a sender
}

// A position has a slash-separated file name, relative if it is under the current directory.
type position struct {
	file         string
	line, column int
}

func (p position) String() string { return fmt.Sprintf("%s:%d:%d", p.file, p.line, p.column) }

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(p.file, q.file), cmp.Compare(p.line, q.line), cmp.Compare(p.column, q.column))
}

type finding struct {
	rule, message string
	position      position
}

func (f finding) compare(g finding) int {
	return cmp.Or(f.position.compare(g.position), cmp.Compare(f.rule, g.rule), cmp.Compare(f.message, g.message))
}

// newInventory gives each site its wirings, links nested sites to their entries, sorts,
// and groups by destination.
func newInventory(entries []*entry, q *quota.Quota) *inventory {
	entries, senders := splitSenders(applyWirings(entries))
	for _, e := range entries {
		slices.SortFunc(e.findings, finding.compare)
	}
	linkNested(entries)
	inv := &inventory{entries: entries, quota: q}
	slices.SortStableFunc(entries, inv.worstFirst)
	inv.targets = targetsOf(slices.Concat(entries, senders))
	return inv
}

func (inv *inventory) worstFirst(a, b *entry) int {
	return cmp.Or(
		trueFirst(a.unjudged == "", b.unjudged == ""),
		trueFirst(a.remote(), b.remote()),
		trueFirst(inv.verdict(a) == exceeds, inv.verdict(b) == exceeds),
		trueFirst(len(a.findings) > 0, len(b.findings) > 0),
		mostFirst(a.seenAttempts(), b.seenAttempts()),
		cmp.Compare(len(b.findings), len(a.findings)),
		a.position.compare(b.position),
	)
}

func (inv *inventory) verdict(e *entry) verdict {
	worst := noVerdict
	if inv.quota != nil {
		for _, p := range e.policies {
			worst = max(worst, p.against(*inv.quota))
		}
	}
	return worst
}

func (e *entry) remote() bool {
	return slices.ContainsFunc(e.policies, func(p *policy) bool { return p.remote })
}

func (e *entry) attempts() count {
	return worstCase(e.policies, func(p *policy) count { return p.attempts })
}
func (e *entry) seenAttempts() count  { return worstCase(e.policies, (*policy).seenAttempts) }
func (e *entry) totalAttempts() count { return worstCase(e.policies, (*policy).totalAttempts) }
func (e *entry) maxWait() duration    { return worstCase(e.policies, (*policy).maxWait) }

func worstCase[T quantity](policies []*policy, of func(*policy) amount[T]) amount[T] {
	if len(policies) == 0 {
		return amount[T]{certainty: unknown}
	}
	worst := of(policies[0])
	for _, p := range policies[1:] {
		worst = worst.worse(of(p))
	}
	return worst
}

// deepest returns the policy whose nested sites multiply the attempts most, or nil.
func (e *entry) deepest() *policy {
	var deepest *policy
	for _, p := range e.policies {
		if len(p.nested) > 0 && (deepest == nil || deepest.seenAttempts().worse(p.seenAttempts()) != deepest.seenAttempts()) {
			deepest = p
		}
	}
	return deepest
}

func (e *entry) operations() []string {
	operations := []string{}
	for _, p := range e.policies {
		for _, op := range p.operations {
			operations = appendNew(operations, op)
		}
	}
	return operations
}

func (e *entry) failures() []retry.Failure {
	var failures []retry.Failure
	for _, p := range e.policies {
		failures = append(failures, p.failures...)
	}
	return failures
}

// rules returns the rules that have findings here, in alphabetical order.
func (e *entry) rules() []string {
	var rules []string
	for _, f := range e.findings {
		rules = appendNew(rules, f.rule)
	}
	slices.Sort(rules)
	return rules
}
