package effect

import (
	"fmt"
	"strings"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
)

// This file holds every guess by a name. Each is about code that is out of sight:
// another module's, or an interface's method that nothing in sight implements.

// A guess is what the first word of a name is taken to mean.
type guess struct {
	words []string
	means string
}

var (
	exits = guess{strings.Fields("Fatal Fatalf Fatalln Fatalw Panic Panicf Panicln Panicw"), "ends the program"}
	waits = guess{strings.Fields("Sleep Wait Pause Backoff BackOff Throttle Take Acquire Delay"), "waits"}
	ticks = guess{strings.Fields("After NewTimer Timer Tick NewTicker Ticker"), "starts a timer"}
	picks = guess{strings.Fields("Pick Select Choose Acquire Borrow GetClient GetConn GetConnection"), "chooses among servers"}
	wraps = guess{strings.Fields("New Wrap Wrapf With Annotate Error Errorf Err"), "makes an error"}
	takes = guess{strings.Fields("Next Pop TryPop Dequeue Read Readline Recv Receive Accept Prompt Poll"), "takes the next item"}
	hosts = guess{strings.Fields("Accept"), "waits for a peer, and sends nothing"}
)

// about reports whether the guess applies to a call.
func (g guess) about(c *call) bool {
	if c.Code != nil || c.Hook != nil || isStandard(c) {
		return false
	}
	return known.StartsWithWord(c.Callee.Short, g.words...)
}

// assume is about, and records the assumption if the guess applies.
func (g guess) assume(c *call) bool {
	if !g.about(c) {
		return false
	}
	c.Record(interp.Event{Kind: trace.Assume, At: c.At(), Text: fmt.Sprintf("%s %s, going by its name", c.Callee.Short, g.means)})
	return true
}

// TakesNext reports whether a call yields something new each time: a message, a
// line, a job, an answer from a person.
func TakesNext(c *call) bool {
	switch callee := c.Callee; {
	case callee.Role == known.NextItem, known.Prompts(callee.Path):
		return true
	case !callee.Method, c.ReturnsOnly(sketch.DurationShape), c.ReturnsOnly(sketch.PointerShape) && c.Frame.TypeOf(c.ResultType(0).Elem).Shape == sketch.DurationShape:
		return false
	}
	// ReadFile(name) and NextPage(token) are asked for something in particular.
	isNamed := func(v *value) bool { return v.Kind == interp.Text && !v.Known }
	return takes.about(c) && c.Operand(isNamed) == nil
}

// SendsNothing reports whether a call only waits for a connection, or for a message
// that its client fetches at its own pace.
func SendsNothing(c *call) bool {
	return known.Prefetched(c.Callee.Name) || len(c.Params()) <= 1 && hosts.assume(c)
}

func makesError(c *call) bool {
	return !c.Callee.Method && c.ReturnsOnly(sketch.ErrorShape) && wraps.about(c)
}

// ticksOn reports whether the timer that a call starts fires again and again.
func ticksOn(c *call) bool { return ticks.about(c) && strings.Contains(c.Callee.Short, "Tick") }

// limits is the word for a rate limiter, anywhere in a name.
const limits = "limit"

// IsLimiter reports whether a callee that is out of sight is part of a rate limiter,
// which may set the headers of a reply before it calls a handler.
func IsLimiter(callee *sketch.Callee) bool {
	return strings.Contains(strings.ToLower(callee.Short), limits)
}

// ClassOf tells the family of the errors that pass a test, from its strings and
// from the names of the errors and predicates of other modules in it.
func ClassOf(test string) trace.Class {
	test = known.Joined(strings.ToLower(test))
	for _, family := range families {
		for _, word := range family.words {
			if strings.Contains(test, word) {
				return family.class
			}
		}
	}
	return trace.Particular
}

var families = []struct {
	class trace.Class
	words []string
}{
	{trace.Broken, strings.Fields("reset brokenpipe epipe idle goaway eof connaborted netname")},
	{trace.Stale, strings.Fields("badconn stale expired redirect moved migrate notleader nonce reconnect autherr unauthor unauthent credential")},
	{trace.Stopped, strings.Fields("cancel closed closing shutdown stop terminat interrupt quit")},
	{trace.Interrupted, strings.Fields("eintr eagain wouldblock shortwrite shortbuffer bufferfull")},
	{trace.Timeout, strings.Fields("timeout timedout deadline stall")},
	{trace.Unsent, strings.Fields("dial refused dnserror nosuchhost unreach noresponders")},
	{trace.Conflict, strings.Fields("conflict serializ deadlock txfailed 40001 40p01 23505 precondition mismatch modified alreadyexist " +
		"isexist errexist eexist keyexist duplicate unique abort revision version concurren optimistic")},
	{trace.NotYet, strings.Fields("notfound norows notexist nosuch .nil empty nomessage notready pending inprogress noprogress notyet .done")},
	{trace.Transient, strings.Fields("temporary transient retry retri recoverable url.error net.error net.operror")},
}

// SaysExpired reports whether a test is for a server's word that time has run out.
func SaysExpired(test string) bool { return strings.Contains(strings.ToLower(test), "expired") }
