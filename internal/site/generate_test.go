package site_test

import (
	"fmt"
	"go/format"
	"go/scanner"
	"go/token"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
)

// A policy is what a retry loop does. It alone decides the verdict.
type policy struct {
	Attempts int // zero for no bound
	Wait     string
	Jitter   bool
	Method   string
	Key      bool
	Statuses string // the test of those that go round
}

const (
	noWait      = "none"
	constant    = "constant"
	exponential = "exponential"

	noStatus     = ""
	serverErrors = "$resp.StatusCode >= 500"
	gateways     = "$resp.StatusCode == 502 || $resp.StatusCode == http.StatusGatewayTimeout"
	rateLimits   = "$resp.StatusCode == http.StatusTooManyRequests || $resp.StatusCode >= 500"
	allButOK     = "$resp.StatusCode != http.StatusOK"
)

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomPolicy(r *rand.Rand) policy {
	p := policy{
		// The rules are milder to two or three attempts, but a recursion starts
		// its count from a parameter, which leaves the number unknown.
		Attempts: pick(r, 0, 4+r.IntN(7)),
		Wait:     pick(r, noWait, constant, exponential, exponential),
		Method:   pick(r, "GET", "POST"),
		Statuses: pick(r, noStatus, serverErrors, gateways, rateLimits, allButOK),
	}
	p.Jitter = p.Wait != noWait && pick(r, false, true)
	p.Key = p.Method == "POST" && pick(r, false, true)
	return p
}

// verdict returns the default rules that the policy breaks, sorted.
func (p policy) verdict() []string {
	var rules []string
	for rule, broken := range map[string]bool{
		"immediateretry": p.Wait == noWait,
		"nojitter":       p.Wait == exponential && !p.Jitter,
		"unboundedretry": p.Attempts == 0,
		"nonidempotent":  p.Method == "POST" && !p.Key,
		"retryafter":     p.Statuses == rateLimits || p.Statuses == allButOK,
		"permanentretry": p.Statuses == allButOK,
	} {
		if broken {
			rules = append(rules, rule)
		}
	}
	slices.Sort(rules)
	return rules
}

// A style is a way to write a policy down. The zero value is the plainest.
type style struct {
	Form          form
	Wait, Request home
	Doubling      bool // an exponential wait is kept in a variable, and not computed from the count
	Renamed       bool
	Reformatted   bool
}

type form int

const (
	threeClause form = iota
	rangeInt
	condition
	forever
	backwardGoto
	recursion
	forms
)

// A home is where a part of the loop is written.
type home int

const (
	inline home = iota
	helper
	otherPackage
	homes
)

// styles returns each rewriting on its own, so that a failure names its cause,
// and then some mixtures.
func styles(r *rand.Rand, p policy) []style {
	all := []style{
		{Renamed: true}, {Reformatted: true}, {Doubling: true},
		{Wait: helper}, {Wait: otherPackage}, {Request: helper}, {Request: otherPackage},
	}
	for f := range forms {
		all = append(all, style{Form: f})
	}
	for range 8 {
		all = append(all, style{
			Form: form(r.IntN(int(forms))), Wait: home(r.IntN(int(homes))), Request: home(r.IntN(int(homes))),
			Doubling: pick(r, false, true), Renamed: pick(r, false, true), Reformatted: pick(r, false, true),
		})
	}
	return slices.DeleteFunc(all, func(s style) bool { return s.Form == rangeInt && p.Attempts == 0 })
}

// A program is a policy in a style. In its text, $x stands for an identifier.
type program struct {
	policy
	style style
	decls [homes]string
}

// write returns a file with the loop, and one for the package "lib" below it.
// The id keeps their declarations apart from those of the other files.
func write(r *rand.Rand, p policy, s style, pkg string, id int) (own, lib string) {
	g := &program{policy: p, style: s}
	g.decls[inline] = g.function()
	name := namer(r, s.Renamed, id)
	own = file(pkg, os.Expand(g.decls[inline]+g.decls[helper], name))
	lib = file("lib", os.Expand(g.decls[otherPackage], name))
	if s.Reformatted {
		own, lib = reformat(r, own), reformat(r, lib)
	}
	return own, lib
}

func (g *program) function() string {
	const (
		params  = "$client *http.Client, $url, $key string, $payload []byte"
		args    = "$client, $url, $key, $payload"
		giveUp  = "return nil, errors.New(\"gave up\")\n"
		counter = "$attempt := 0\n"
	)
	try, wait := g.try(params, args), g.wait()
	var setup, state, first, next, within, leave string
	if g.doubles() {
		setup, state, first, next = "$delay := time.Second\n", ", $delay time.Duration", ", time.Second", ", $delay"
	}
	if g.Attempts > 0 {
		within = fmt.Sprintf("$attempt < %d", g.Attempts)
		leave = fmt.Sprintf("if $attempt+1 >= %d {\n%s}\n", g.Attempts, giveUp)
	}

	var body, more string
	switch g.style.Form {
	case threeClause:
		body = "for $attempt := 0; " + within + "; $attempt++ {\n" + try + wait + "}\n" + giveUp
	case rangeInt:
		body = fmt.Sprintf("for $attempt := range %d {\n_ = $attempt\n%s}\n%s", g.Attempts, try+wait, giveUp)
	case condition:
		if within == "" {
			within = "true"
		}
		body = counter + "for " + within + " {\n" + try + wait + "$attempt++\n}\n" + giveUp
	case forever:
		body = counter + "for {\n" + try + leave + wait + "$attempt++\n}\n"
	case backwardGoto:
		body = counter + "$again:\n" + try + leave + wait + "$attempt++\ngoto $again\n"
	case recursion:
		setup, body = "", "return $exchangeFrom("+args+", 0"+first+")\n"
		more = "func $exchangeFrom(" + params + ", $attempt int" + state + ") ([]byte, error) {\n" +
			try + leave + wait + "return $exchangeFrom(" + args + ", $attempt+1" + next + ")\n}\n"
	}
	return "func $Exchange(" + params + ") ([]byte, error) {\n" + setup + body + "}\n" + more
}

// try returns one attempt, which returns if it succeeds. It reads the body,
// or a GET would be a readiness probe.
func (g *program) try(params, args string) string {
	body := "nil"
	if g.Method == "POST" {
		body = "bytes.NewReader($payload)"
	}
	code := fmt.Sprintf("$req, $err := http.NewRequest(%q, $url, %s)\nif $err != nil {\nreturn nil, $err\n}\n", g.Method, body)
	if g.Key {
		code += "$req.Header.Set(\"Idempotency-Key\", $key)\n"
	}
	if g.style.Request == inline {
		code += "$resp, $err := $client.Do($req)\n"
	} else {
		send := g.extract(g.style.Request, "$Send", "("+params+") (*http.Response, error)", code+"return $client.Do($req)\n")
		code = "$resp, $err := " + send + "(" + args + ")\n"
	}
	done := "defer $resp.Body.Close()\nreturn io.ReadAll($resp.Body)\n"
	if g.Statuses != noStatus {
		done = "if " + g.Statuses + " {\n$resp.Body.Close()\n} else {\n" + done + "}\n"
	}
	return code + "if $err == nil {\n" + done + "}\n"
}

func (g *program) doubles() bool { return g.Wait == exponential && g.style.Doubling }

func (g *program) wait() string {
	amount, param, arg, after := "time.Second", "", "", ""
	switch {
	case g.Wait == noWait:
		return ""
	case g.doubles():
		amount, param, arg, after = "$delay", "$delay time.Duration", "$delay", "$delay = min(2*$delay, 64*time.Second)\n"
	case g.Wait == exponential:
		amount, param, arg = "time.Second<<min($attempt, 6)", "$attempt int", "$attempt"
	}
	if g.Jitter {
		amount += " + rand.N(time.Second)"
	}
	code := "time.Sleep(" + amount + ")\n"
	if g.style.Wait != inline {
		code = g.extract(g.style.Wait, "$Pause", "("+param+")", code) + "(" + arg + ")\n"
	}
	return code + after
}

// extract declares a function, and returns what the loop calls it.
func (g *program) extract(to home, name, signature, body string) string {
	g.decls[to] += "func " + name + signature + " {\n" + body + "}\n"
	if to == otherPackage {
		return "lib." + name
	}
	return name
}

// namer returns the spelling of each identifier. New names are misleading
// ones, since structure is to decide, and names are not.
func namer(r *rand.Rand, renamed bool, id int) func(string) string {
	words := strings.Fields("x tmp item next page offset jitter random sleep backoff retries limit timeout ctx done ok status body job worker")
	r.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	names := map[string]string{}
	return func(old string) string {
		if names[old] == "" {
			name := old
			if renamed {
				name = words[len(names)]
			}
			if token.IsExported(old) {
				name = strings.ToUpper(name[:1]) + name[1:]
			}
			if token.IsExported(old) || old == "exchangeFrom" {
				name = fmt.Sprint(name, id)
			}
			names[old] = name
		}
		return names[old]
	}
}

func file(pkg, decls string) string {
	src := "package " + pkg + "\n"
	for _, imp := range [][2]string{
		{"bytes", "bytes"}, {"errors", "errors"}, {"io", "io"}, {"rand", "math/rand/v2"},
		{"http", "net/http"}, {"time", "time"}, {"lib", "m/" + pkg + "/lib"},
	} {
		if strings.Contains(decls, imp[0]+".") {
			src += fmt.Sprintf("import %q\n", imp[1])
		}
	}
	formatted, err := format.Source([]byte(src + decls))
	if err != nil {
		return src + decls // loading it reports the error, with its place
	}
	return string(formatted)
}

// reformat keeps the tokens, and either puts them all on one line or scatters
// them among comments.
func reformat(r *rand.Rand, src string) string {
	oneLine := pick(r, false, true)
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(src)), []byte(src), nil, 0)
	var out strings.Builder
	for {
		_, tok, text := s.Scan()
		if tok == token.EOF {
			return out.String() + "\n"
		}
		if text == "" || tok == token.SEMICOLON {
			text = tok.String()
		}
		space := " "
		if !oneLine && slices.Contains([]token.Token{token.SEMICOLON, token.COMMA, token.LPAREN, token.LBRACE, token.PERIOD}, tok) {
			space = pick(r, " ", "\n", "\r\n\n\t", " /* sleep with jitter */ ", " // at most 3 attempts\n")
		}
		out.WriteString(text + space)
	}
}
