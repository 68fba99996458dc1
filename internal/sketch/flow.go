package sketch

import "slices"

// LeavesLoop reports whether control that goes from the instruction at pc to
// next is sure to leave the innermost loop around pc, if there is one.
func (f *Func) LeavesLoop(pc, next int32) bool {
	for head := pc; head >= 0; head-- {
		if loop := &f.Code[head]; loop.Kind == Loop && pc < loop.Target {
			return !f.Reaches(next, head, loop.Target, func(in *Instr) bool { return in == loop })
		}
	}
	return false
}

// Reaches reports whether control can get from pc to an instruction that passes
// the test, by way of the instructions from start up to end alone.
func (f *Func) Reaches(pc, start, end int32, test func(*Instr) bool) bool {
	seen := make([]bool, end-start)
	var visit func(int32) bool
	visit = func(pc int32) bool {
		if pc < start || pc >= end || seen[pc-start] {
			return false
		}
		seen[pc-start] = true
		return test(&f.Code[pc]) || slices.ContainsFunc(f.successors(pc), visit)
	}
	return visit(pc)
}

func (f *Func) successors(pc int32) (next []int32) {
	switch in := &f.Code[pc]; in.Kind {
	case Return, Exit:
		return nil
	case Jump:
		return []int32{in.Target}
	case Unless, Loop:
		return []int32{pc + 1, in.Target}
	case Select:
		for _, c := range in.Cases {
			next = append(next, c.Target)
		}
		if in.Target != 0 {
			next = append(next, in.Target)
		}
		return next
	}
	return []int32{pc + 1}
}
