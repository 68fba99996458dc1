package walk

import (
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/known/models"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
)

// A Locator turns the points of a run into locations, which outlast the machine.
type Locator struct {
	here      *sketch.Package
	isOwn     func(*frame) bool
	locations map[point]*trace.Location
}

// NewLocator returns a locator for which the frames that pass the test are a site's own code.
func (s *Scope) NewLocator(isOwn func(*frame) bool) *Locator {
	return &Locator{s.Here, isOwn, map[point]*trace.Location{}}
}

// Locate returns the one location of a point.
func (s *Locator) Locate(at point) *trace.Location {
	l := s.locations[at]
	if l != nil {
		return l
	}
	fr := at.Frame
	l = &trace.Location{Package: fr.Pkg.Path, File: fr.Fn.File, Line: int(at.At.Line), Column: int(at.At.Column), Func: scan.DeclName(fr.Fn), Own: s.isOwn(fr)}
	if fr.Pkg.Path != models.Unlisted {
		l.PackageName = known.PackageName(fr.Pkg.Path)
	}
	switch {
	case fr.Pkg == s.here:
		l.Code, l.Pos = trace.Here, at.At.Pos()
	case fr.InModel():
		l.Code = trace.Model
	case fr.Pkg.Provenance == sketch.Project:
		l.Code = trace.Project
	default:
		l.Code = trace.Foreign
	}
	if fr.Caller != nil && fr.Call != nil {
		l.Caller, l.Relays = s.Locate(point{Frame: fr.Caller, At: fr.Call.At}), scan.RelaysDuration(fr.Fn)
	}
	s.locations[at] = l
	return l
}

// LocateSlip returns a mistake with its location.
func (s *Locator) LocateSlip(slip *interp.Slip) *trace.Slip {
	return &trace.Slip{Kind: slip.Kind, At: s.Locate(slip.At), Value: slip.Value}
}
