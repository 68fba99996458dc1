package inventory

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/inventory/quota"
)

// These types are the format that docs/sites.md describes. Adding a field
// keeps the version; any other change needs a new one.
const jsonVersion = 1

type jsonInventory struct {
	Version int        `json:"version"`
	Quota   *jsonQuota `json:"quota,omitempty"`
	Sites   []jsonSite `json:"sites"`

	Destinations []jsonDestination `json:"destinations"`
}

type jsonDestination struct {
	Kind  string      `json:"kind"`
	Name  string      `json:"name"`
	Key   string      `json:"key"`
	Worst string      `json:"worst"`
	Sites []jsonRoute `json:"sites"`
}

type jsonRoute struct {
	Position  string `json:"position"`
	Function  string `json:"function"`
	Operation string `json:"operation"`
	Key       string `json:"key"`
	jsonTotalAttempts
	Chain []jsonNested `json:"chain"`
}

type jsonSetting struct {
	Name  string `json:"name"`
	Value int    `json:"value"`
}

type jsonQuota struct {
	PerMinute           float64 `json:"perMinute"`
	Clients             int     `json:"clients"`
	Burst               int     `json:"burst"`
	SafePerMinute       float64 `json:"safePerMinute"`
	SafeIntervalSeconds float64 `json:"safeIntervalSeconds"`
}

type jsonSite struct {
	Position   string   `json:"position"`
	EndLine    int      `json:"endLine"`
	Package    string   `json:"package"`
	Function   string   `json:"function"`
	Kind       string   `json:"kind"`
	Form       string   `json:"form"`
	Library    string   `json:"library,omitempty"`
	Helper     string   `json:"helper,omitempty"`
	WiredAt    []string `json:"wiredAt,omitempty"`
	NotJudged  string   `json:"notJudged,omitempty"`
	Operations []string `json:"operations"`
	Remote     bool     `json:"remote"`
	RetriesOn  []string `json:"retriesOn"`
	jsonTotals
	RetryAfter string        `json:"retryAfter"`
	Key        string        `json:"key"`
	Quota      string        `json:"quota,omitempty"`
	Nested     []jsonNested  `json:"nested"`
	Policies   []jsonPolicy  `json:"policies"`
	Findings   []jsonFinding `json:"findings"`
}

type jsonAttempts struct {
	Attempts          *int         `json:"attempts"`
	AttemptsStatus    string       `json:"attemptsStatus"`
	AttemptsDependsOn string       `json:"attemptsDependsOn,omitempty"`
	AttemptsSetting   *jsonSetting `json:"attemptsSetting,omitempty"`
}

type jsonTotalAttempts struct {
	TotalAttempts          *int   `json:"totalAttempts"`
	TotalAttemptsStatus    string `json:"totalAttemptsStatus"`
	TotalAttemptsDependsOn string `json:"totalAttemptsDependsOn,omitempty"`
}

type jsonTotals struct {
	jsonAttempts
	jsonTotalAttempts
	MaxWaitSeconds   *float64 `json:"maxWaitSeconds"`
	MaxWaitStatus    string   `json:"maxWaitStatus"`
	MaxWaitDependsOn string   `json:"maxWaitDependsOn,omitempty"`
	DeadlineSeconds  float64  `json:"deadlineSeconds,omitempty"`
}

type jsonNested struct {
	Name     string `json:"name"`
	Position string `json:"position,omitempty"`
	jsonAttempts
}

type jsonPolicy struct {
	Operations []string `json:"operations"`
	RetriesOn  []string `json:"retriesOn"`
	Statuses   []int    `json:"statuses"`
	Corrective bool     `json:"corrective"`
	jsonTotals
	WaitsText  string       `json:"waitsText"`
	Waits      []jsonGap    `json:"waits"`
	LaterWaits string       `json:"laterWaits"`
	FinalWait  jsonGap      `json:"finalWait"`
	Nested     []jsonNested `json:"nested"`
}

type jsonGap struct {
	jsonWait
	Nested *jsonWait `json:"nested,omitempty"`
}

type jsonWait struct {
	MinSeconds *float64 `json:"minSeconds"`
	MaxSeconds *float64 `json:"maxSeconds"`
	DependsOn  string   `json:"dependsOn,omitempty"`
}

type jsonFinding struct {
	Rule     string `json:"rule"`
	Position string `json:"position"`
	Message  string `json:"message"`
}

func (inv *inventory) writeJSON(w io.Writer) error {
	out := jsonInventory{Version: jsonVersion, Sites: each(inv.entries, inv.siteJSON), Destinations: each(inv.targets, destinationJSON)}
	if inv.quota != nil {
		out.Quota = quotaJSON(*inv.quota)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(out)
}

func quotaJSON(q quota.Quota) *jsonQuota {
	return &jsonQuota{
		PerMinute:           q.Rate.In(time.Minute),
		Clients:             q.Clients,
		Burst:               q.Burst,
		SafePerMinute:       q.Safe().In(time.Minute),
		SafeIntervalSeconds: 1 / q.Safe().In(time.Second),
	}
}

func (inv *inventory) siteJSON(e *entry) jsonSite {
	var nested []nestedSite
	if p := e.deepest(); p != nil {
		nested = p.nested
	}
	return jsonSite{
		Position:   e.position.String(),
		EndLine:    e.endLine,
		Package:    e.pkg,
		Function:   e.function,
		Kind:       e.kind.String(),
		Form:       e.form.String(),
		Library:    e.library,
		Helper:     e.helper,
		WiredAt:    each(e.wiredAt, position.String),
		NotJudged:  e.unjudged,
		Operations: e.operations(),
		Remote:     e.remote(),
		RetriesOn:  failuresText(e.failures()),
		jsonTotals: e.totalsJSON(e.attempts(), e.totalAttempts(), e.maxWait()),
		RetryAfter: e.retryAfter.String(),
		Key:        e.key.String(),
		Quota:      inv.verdict(e).String(),
		Nested:     each(nested, nestedJSON),
		Policies:   each(e.policies, e.policyJSON),
		Findings: each(e.findings, func(f finding) jsonFinding {
			return jsonFinding{f.rule, f.position.String(), f.message}
		}),
	}
}

func destinationJSON(t *target) jsonDestination {
	return jsonDestination{strings.ToLower(t.kind.String()), t.name, t.key().String(), t.worst().sentence(), each(t.routes, routeJSON)}
}

func routeJSON(r *route) jsonRoute {
	position := r.from.position.String()
	return jsonRoute{
		Position:          position,
		Function:          r.from.function,
		Operation:         r.operation,
		Key:               r.key.String(),
		jsonTotalAttempts: totalAttemptsJSON(r.totalAttempts()),
		Chain:             append([]jsonNested{{r.from.function, position, attemptsJSON(r.attempts, r.from.limit)}}, each(r.nested, nestedJSON)...),
	}
}

func (e *entry) policyJSON(p *policy) jsonPolicy {
	statuses := []int{}
	for _, f := range p.failures {
		if f.Status != 0 {
			statuses = appendNew(statuses, f.Status)
		}
	}
	slices.Sort(statuses)
	return jsonPolicy{
		Operations: p.operations,
		RetriesOn:  failuresText(p.failures),
		Statuses:   statuses,
		Corrective: p.corrective,
		jsonTotals: e.totalsJSON(p.attempts, p.totalAttempts(), p.maxWait()),
		WaitsText:  p.waitsText(),
		Waits:      each(p.gaps, gapJSON),
		LaterWaits: [...]string{noMore: "none", repeated: "same", unseen: "unknown"}[p.rest],
		FinalWait:  gapJSON(p.final),
		Nested:     each(p.nested, nestedJSON),
	}
}

func (e *entry) totalsJSON(attempts, total count, maxWait duration) jsonTotals {
	return jsonTotals{
		jsonAttempts:      attemptsJSON(attempts, e.limit),
		jsonTotalAttempts: totalAttemptsJSON(total),
		MaxWaitSeconds:    ifKnown(maxWait, maxWait.value.Seconds()),
		MaxWaitStatus:     maxWait.status(),
		MaxWaitDependsOn:  maxWait.cause(),
		DeadlineSeconds:   attempts.deadline.Seconds(),
	}
}

func totalAttemptsJSON(n count) jsonTotalAttempts {
	return jsonTotalAttempts{ifKnown(n, n.value), n.status(), n.cause()}
}

func attemptsJSON(n count, l limit) jsonAttempts {
	out := jsonAttempts{Attempts: ifKnown(n, n.value), AttemptsStatus: n.status(), AttemptsDependsOn: n.cause()}
	if value, ok := l.valueAt(n); ok {
		out.AttemptsSetting = &jsonSetting{l.name, value}
	}
	return out
}

func nestedJSON(n nestedSite) jsonNested {
	position := n.where()
	if n.listed != nil {
		position = n.listed.position.String()
	}
	return jsonNested{n.name, position, attemptsJSON(n.attempts, n.limit())}
}

func gapJSON(g gap) jsonGap {
	out := jsonGap{jsonWait: waitJSON(g.own)}
	if len(g.nested) > 0 {
		nested := waitJSON(g.inner())
		out.Nested = &nested
	}
	return out
}

func waitJSON(w wait) jsonWait {
	return jsonWait{ifKnown(w.most, w.least.Seconds()), ifKnown(w.most, w.most.value.Seconds()), w.most.cause()}
}

func ifKnown[T quantity, V int | float64](a amount[T], value V) *V {
	if a.certainty != exact {
		return nil
	}
	return &value
}

func (a amount[T]) status() string {
	switch a.certainty {
	case exact:
		return "known"
	case unbounded:
		return "unbounded"
	}
	return "unknown"
}

// cause names what an unknown amount depends on, if anything is known of that.
func (a amount[T]) cause() string {
	switch {
	case a.dependsOn != "":
		return a.dependsOn
	case a.certainty == byServer:
		return "the server"
	case a.certainty == byDeadline:
		return "a deadline"
	case a.certainty == byCancellation:
		return "cancellation"
	}
	return ""
}

// each maps a slice. The result is never nil, which JSON would print as null.
func each[T, U any](list []T, f func(T) U) []U {
	out := make([]U, len(list))
	for i, v := range list {
		out[i] = f(v)
	}
	return out
}
