package effect

import (
	"go/token"
	"strings"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// Each method named for a role makes the calls that it knows, and reports whether
// c was one.

func (w *World) timeRole(c *call) bool {
	x, y, t := c.Arg(0), c.Arg(1), c.ResultType(0)
	unit := float64(known.Unit(c.Callee.Short))
	switch role := c.Callee.Role; role {
	case known.Sleep:
		c.Waits(trace.Sleep, c.At(), x)
	case known.After, known.NewTimer, known.Tick, known.NewTicker:
		c.Returns(w.newTimer(c, t, x, role == known.Tick || role == known.NewTicker))
	case known.ResetTimer:
		isTicker := strings.HasPrefix(c.Callee.Name, "time.Ticker")
		w.Poke(c.State, x, "C", w.newTimer(c, &sketch.Type{Shape: sketch.ChanShape}, y, isTicker))
		c.Returns(w.UnknownOf(interp.BoolType, c.Frame.Here(), 0))
	case known.AfterFunc:
		w.Share(c.State, y)
		c.Returns(w.UnknownOf(t, c.Frame.Here(), 0))
	case known.Block:
		c.Waits(trace.Signal, c.At(), Indefinite)
		c.Returns(interp.NilValue)
	case known.Now:
		now := w.clockReading()
		if w.Trying {
			now.SetMade(c.At()) // a key may be made of it
		}
		c.Returns(now)
	case known.Since:
		c.Returns(w.Arithmetic(token.SUB, t, w.clockReading(), x))
	case known.Until:
		c.Returns(w.Arithmetic(token.SUB, t, x, w.clockReading()))
	case known.Sum:
		c.Returns(w.Arithmetic(token.ADD, t, x, y))
	case known.Difference:
		c.Returns(w.Arithmetic(token.SUB, t, x, y))
	case known.Later:
		c.Returns(w.Compare(c.State, c.At(), token.GTR, x, y))
	case known.Earlier:
		c.Returns(w.Compare(c.State, c.At(), token.LSS, x, y))
	case known.IsZero:
		if x.From.Has(origin.Clock|origin.Advice) && !x.From.Has(origin.Setting|origin.Shared) {
			c.Returns(interp.False)
		} else {
			c.Returns(w.Compare(c.State, c.At(), token.EQL, x, interp.ZeroNumber))
		}
	case known.FromUnit:
		v := w.mapped(c, func(n float64) float64 { return n * unit })
		v.Known, v.From = false, v.From&^origin.Epoch
		c.Returns(v)
	case known.ToUnit:
		v := w.mapped(c, func(n float64) float64 { return n / unit })
		if unit > 1 {
			v.From &^= origin.Unit
		}
		if strings.HasPrefix(c.Callee.Short, "Unix") {
			v.Is |= interp.Timestamp
		}
		c.Returns(v)
	default:
		return false
	}
	return true
}

func (w *World) clockReading() *value {
	return &value{Kind: interp.Number, From: origin.Clock, Sym: w.Tick.With(symClock), Born: w.Now}
}

// newTimer returns the channel of a timer, or with another type an object that holds it.
func (w *World) newTimer(c *call, t *sketch.Type, length *value, isTicker bool) *value {
	ch := &value{Kind: interp.Timer, Sym: c.Frame.Here().With(length.Sym), Inner: length, Born: w.Now}
	if isTicker {
		ch.Is = interp.Ticker
	}
	c.Unlearn(ch.Sym) // it has yet to fire
	if t.Shape == sketch.ChanShape {
		return ch
	}
	return w.NewObject(c.State, t, c.Frame.Here(), w.NewRecord(nil, interp.Entry{Name: "C", Value: ch}))
}
