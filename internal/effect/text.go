package effect

import (
	"go/token"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

func (w *World) textRole(c *call) bool {
	x := c.Arg(0)
	switch c.Callee.Role {
	case known.Upper:
		c.Returns(recased(x, strings.ToUpper))
	case known.Lower:
		c.Returns(recased(x, strings.ToLower))
	case known.ParseNumber, known.ParseDuration, known.ParseDate:
		return w.parse(c)
	case known.FormatNumber:
		if !x.Exact() || x.From&^origin.Status != 0 {
			return false
		}
		c.Returns(interp.TextOf(strconv.Itoa(int(x.Lo))).Tagged(x.From))
	case known.EqualFold:
		if !x.Known || !c.Arg(1).Known {
			return false
		}
		c.Returns(interp.BoolOf(strings.EqualFold(x.Text, c.Arg(1).Text)))
	case known.ContainsText:
		return w.search(c)
	case known.IndexOfText:
		w.unseen(c)
		c.Results[0].Is |= interp.IndexOf
	case known.Log:
		c.Note(trace.Log, c.At())
		for i := range c.NewResults() {
			c.Results[i] = interp.ZeroOf(c.ResultType(i), 0)
		}
	default:
		return false
	}
	return true
}

func recased(x *value, change func(string) string) *value {
	if !x.Known {
		return x
	}
	return interp.TextOf(change(x.Text)).Tagged(x.From)
}

var parseError = &value{Kind: interp.Error, Sym: interp.SymOf("parse error")}

// parse parses a text that is known, such as the server's advice.
func (w *World) parse(c *call) bool {
	role, s := c.Callee.Role, c.Arg(0)
	if role == known.ParseDate {
		s = c.Arg(len(c.Args) - 1)
	}
	if !s.Known {
		return false
	}
	var n float64
	var err error
	switch role {
	case known.ParseNumber:
		n, err = strconv.ParseFloat(s.Text, 64)
	case known.ParseDuration:
		var d time.Duration
		d, err = time.ParseDuration(s.Text)
		if n = float64(d); s.Text == adviceSeconds && s.From.Has(origin.Advice) {
			c.Note(trace.Unparsed, c.At())
		}
	case known.ParseDate:
		_, err = time.Parse(time.RFC1123, s.Text)
		n = float64(trace.AdvisedWait)
	}
	if err != nil {
		c.Returns(interp.ZeroNumber, parseError)
		return true
	}
	v := interp.NumberOf(n)
	v.Type, v.From, v.Known = c.ResultType(0), s.From, role != known.ParseDate && !s.From.Has(origin.Epoch)
	c.Returns(v, interp.NilValue)
	return true
}

var statusInText = regexp.MustCompile(`\b[45]\d\d\b`)

// StatusIn returns the status that a phrase names, or 0.
func StatusIn(phrase string) int {
	if !strings.ContainsAny(phrase, "45") {
		return 0 // which spares most tests of an error the search
	}
	status, _ := strconv.Atoi(statusInText.FindString(phrase))
	return status
}

var searches = map[string]func(text, phrase string) bool{"Contains": strings.Contains, "HasPrefix": strings.HasPrefix, "HasSuffix": strings.HasSuffix}

// search looks for a phrase in a text that is known. A search for a status or for its first
// digit, in a text that the status has gone into, is a comparison of numbers.
func (w *World) search(c *call) bool {
	text, phrase := c.Arg(0), c.Arg(1)
	compare := func(status, against int) {
		c.Returns(w.Compare(c.State, c.At(), token.EQL, interp.NumberOf(float64(status)).Tagged(origin.Status), interp.NumberOf(float64(against))))
	}
	isDigit := func(s string, i int) bool { return i < len(s) && '0' <= s[i] && s[i] <= '9' }
	switch hasStatus := text.From.Has(origin.Status); {
	case !phrase.Known:
		return false
	case text.Known && text.From == 0:
		c.Returns(interp.BoolOf(searches[c.Callee.Short](text.Text, phrase.Text)))
	case hasStatus && text.Known && c.Callee.Short == "HasPrefix" && len(phrase.Text) == 1 && isDigit(phrase.Text, 0) && isDigit(text.Text, 0):
		compare(int(text.Text[0]-'0'), int(phrase.Text[0]-'0'))
	case hasStatus && w.Status != 0 && StatusIn(phrase.Text) != 0:
		compare(w.Status, StatusIn(phrase.Text))
	case c.Callee.Short == "Contains" && text.From.Has(origin.Content) && strings.Contains(text.Text, phrase.Text):
		c.Returns(interp.True)
	default:
		return false
	}
	return true
}

var trims = map[string]func(text, cut string) string{
	"Trim": strings.Trim, "TrimLeft": strings.TrimLeft, "TrimRight": strings.TrimRight, "TrimPrefix": strings.TrimPrefix, "TrimSuffix": strings.TrimSuffix,
}

// textFrom returns what can be seen of a string that a call builds.
func textFrom(c *call) string {
	switch path := c.Callee.Path; {
	case c.Callee.Name == "fmt.Sprintf":
		return formatted(c.Arg(0).Visible(), c.Arg(1).Items())
	case describes(c) && c.Arg(0).Kind == interp.Error:
		return interp.Concat(formatted(c.Arg(0).Text, nil), interp.Gap)
	case path == "strings" && strings.HasPrefix(c.Callee.Short, "Trim"):
		if trim := trims[c.Callee.Short]; trim != nil && c.Arg(1).Known {
			return trim(c.Arg(0).Visible(), c.Arg(1).Text)
		}
		return c.Arg(0).Visible()
	case path == "strings" && c.Callee.Short != "Join":
		return interp.Gap
	case path != "path" && path != "net/url" && path != "strings" && c.Callee.Role != known.Format:
		return interp.Gap
	}
	s := ""
	for v := range c.Operands {
		if v.Kind == interp.List {
			continue
		}
		if s != "" && strings.Contains(c.Callee.Short, "Join") && !strings.HasPrefix(v.Text, "/") {
			s += "/"
		}
		s = interp.Concat(s, v.Visible())
	}
	return interp.Concat(s, "")
}

func formatted(format string, args []*value) string {
	s := ""
	for {
		before, after, found := strings.Cut(format, "%")
		s = interp.Concat(s, before)
		end := strings.IndexFunc(after, func(r rune) bool { return r == '%' || token.IsIdentifier(string(r)) })
		if !found || end < 0 {
			return s
		}
		format = after[end+1:]
		switch {
		case after[end] == '%':
			s += "%"
		case len(args) > 0:
			s, args = interp.Concat(s, args[0].Visible()), args[1:]
		default:
			s = interp.Concat(s, interp.Gap)
		}
	}
}

// namedInText matches the keys of JSON text, and the names in a query or a form.
var namedInText = regexp.MustCompile(`"([\w-]+)"\s*:|(?:^|[?&])([\w-]+)=`)

// partsIn returns the fields that are named in the visible text of v. Only a
// field whose value is hidden can hold the variable part, holder.
func partsIn(v, holder *value) []interp.Part {
	if !strings.ContainsAny(v.Text, `"=`) {
		return nil
	}
	var parts []interp.Part
	for _, match := range namedInText.FindAllStringSubmatchIndex(v.Text, -1) {
		p := interp.Part{Name: strings.Trim(v.Text[match[0]:match[1]], "\"?&=: \t\n")}
		if rest := strings.TrimLeft(v.Text[match[1]:], "\" "); strings.HasPrefix(rest, interp.Gap) && strings.Count(v.Text, interp.Gap) == 1 {
			p.Value = holder
		}
		parts = append(parts, p)
	}
	return parts
}
