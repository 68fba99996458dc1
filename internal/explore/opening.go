package explore

import (
	"maps"
	"slices"

	"github.com/retrylint/retrylint/internal/sketch"
)

// An opening is the first round of a trial, up to the operation. Nothing has
// failed by then, so it is run once and serves every outcome.
type opening struct {
	// stages are the flows of the frames that lead to the operation, each as it
	// stands before its next call on the way there.
	stages []*flow
	route  []operationKey // those calls

	// What holds at the last stage. The trial is nil until that is reached.
	trial *trial
	tick  sym
}

// A lane is how a trial gets through its opening.
type lane struct {
	*opening
	route   []operationKey // the calls that are yet to come, outermost first
	foresaw bool           // its course depends on the outcome
	skips   bool           // the opening has been run before
}

// laneTo returns a lane from the head of the site's loop to the operation. It
// ends early at another loop, whose flow is not all that there is to keep.
func (o *opening) laneTo(op *operation, site *loop) lane {
	if o.trial != nil {
		return lane{opening: o, route: o.route, skips: true}
	}
	var route []operationKey
	for fr, in := op.frame, op.in; len(route) == 0 || route[0].frame != site.frame; fr, in = fr.caller, fr.call {
		if fr == nil || in == nil || in.Kind != sketch.Call {
			return lane{}
		}
		var from int32
		if fr == site.frame && site.head != nil {
			from = site.pc + 1
		}
		switch head := loopAround(fr.fn, from, in); {
		case fr.fn.Recursive && fr != site.frame:
			route = nil
		case head != nil:
			route = []operationKey{{fr, head}}
		default:
			route = slices.Insert(route, 0, operationKey{fr, in})
		}
	}
	o.route, o.stages = route, nil
	return lane{opening: o, route: route}
}

// loopAround returns the first loop from some pc on that holds an instruction, or nil.
func loopAround(fn *sketch.Func, pc int32, in *sketch.Instr) (head *sketch.Instr) {
	for ; int(pc) < len(fn.Code) && &fn.Code[pc] != in; pc++ {
		if head == nil && fn.Code[pc].Kind == sketch.Loop {
			head = &fn.Code[pc]
		}
		if head != nil && head.Target <= pc+1 {
			head = nil
		}
	}
	return head
}

// skipOpening puts the states of a flow where the opening has brought them, if
// it is the next on the way to the operation.
func (m *machine) skipOpening(f *flow) {
	t := m.trial
	if t == nil || !t.lane.skips || len(t.lane.route) == 0 || t.lane.route[0].frame != f.frame {
		return
	}
	release(f.states()...)
	f.become(t.lane.stages[len(t.lane.stages)-len(t.lane.route)])
	if t.lane.route = t.lane.route[1:]; len(t.lane.route) == 0 {
		m.tick = t.lane.tick
		t.resume(t.lane.trial)
	}
}

// noteOpening is told of each instruction, and keeps the flow if that is the
// next call on the way to the operation.
func (m *machine) noteOpening(f *flow, in *sketch.Instr, states []*state) {
	t := m.trial
	if t == nil || len(t.lane.route) == 0 || t.lane.route[0] != (operationKey{f.frame, in}) || t.lane.skips {
		return
	}
	stage := &flow{frame: f.frame}
	stage.become(f)
	stage.send(f.frame.pc, cloneAll(states)...)
	t.lane.stages = append(t.lane.stages, stage)
	if t.lane.route = t.lane.route[1:]; len(t.lane.route) == 0 && t.hits == 0 && !t.lane.foresaw && len(t.offered)+len(t.loop.again) == 0 {
		t.lane.trial, t.lane.tick = new(trial), m.tick
		t.lane.trial.resume(t)
	}
}

// willSucceed tells the outcome to code that may run ahead of the operation. The
// opening of a success is then of no use to a failure.
func (t *trial) willSucceed() bool {
	t.lane.foresaw = t.lane.foresaw || t.succeeds
	return t.succeeds
}

// resume gives t what another trial has noted in its opening.
func (t *trial) resume(from *trial) {
	t.beats, t.usesCount = append(t.beats[:0], from.beats...), from.usesCount
	t.branches, t.hasIdleCount, t.leftAtOnce = maps.Clone(from.branches), from.hasIdleCount, from.leftAtOnce
	t.exits, t.final = slices.Clone(from.exits), from.final
	t.updates = maps.Clone(from.updates)
	for c, updates := range t.updates {
		t.updates[c] = slices.Clip(updates)
	}
}
