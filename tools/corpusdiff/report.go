package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxFields is the most fields that are shown of a changed site.
const maxFields = 6

// A report prints the differences, and counts them.
type report struct {
	ignore  *regexp.Regexp
	heading string // the current module's, until it is printed

	modules, crashed, incomplete int
	findings, strict, sites      tally
	loadsDiffer                  bool
}

type tally struct{ gained, lost, changed int }

func count[T any](t *tally, d diff[T]) {
	t.gained += len(d.gained)
	t.lost += len(d.lost)
	t.changed += len(d.changed)
}

// add prints the differences in one module. Where a binary printed no JSON,
// its trouble is shown in place of all that it would seem to have lost.
func (r *report) add(m module, before, after result) error {
	r.modules++
	r.heading = m.name + "\n"
	r.addTrouble(before, after)
	return errors.Join(r.addFindings(m, before, after), r.addSites(before.Sites, after.Sites))
}

func (r *report) addTrouble(before, after result) {
	was, is := troubleOf(before), troubleOf(after)
	switch {
	case was.crashed || is.crashed:
		r.crashed++
	case was.text != "" || is.text != "":
		r.incomplete++
	}
	r.loadsDiffer = r.loadsDiffer || was != is
	show := func(who string, t trouble) {
		if t.text != "" {
			r.printf("! %s %s", who, t.text)
		}
	}
	if was == is {
		show("both", is)
	} else {
		show("old", was)
		show("new", is)
	}
}

// A trouble is the worst that befell a binary in one module.
type trouble struct {
	text    string
	crashed bool
}

func troubleOf(r result) (t trouble) {
	for _, run := range r.runs() {
		if crash := run.crash(); crash != "" {
			return trouble{fmt.Sprintf("crashed with %s: %s", strings.Join(run.Args, " "), crash), true}
		}
		if run.Exit != 0 {
			t.text = "could not load all: " + run.complaint()
		}
	}
	return t
}

func (r *report) addFindings(m module, before, after result) error {
	outputs := [...]string{before.Default.Output, after.Default.Output, before.Strict.Output, after.Strict.Output}
	if slices.Contains(outputs[:], "") {
		return nil
	}
	var lists [len(outputs)][]finding
	for i, output := range outputs {
		var err error
		if lists[i], err = parseFindings(output, m.dir); err != nil {
			return err
		}
	}
	oldDefault, newDefault, oldStrict, newStrict := lists[0], lists[1], lists[2], lists[3]

	byDefault := compareFindings(oldDefault, newDefault)
	count(&r.findings, byDefault)
	for _, f := range byDefault.gained {
		r.printFinding("+", f, noteIfAmong(oldStrict, f, " (was strict)"))
	}
	for _, f := range byDefault.lost {
		r.printFinding("-", f, noteIfAmong(newStrict, f, " (now strict)"))
	}
	r.printReworded(byDefault.changed, "")

	strict := compareFindings(oldStrict, newStrict)
	strict.gained = without(strict.gained, byDefault.gained)
	strict.lost = without(strict.lost, byDefault.lost)
	strict.changed = without(strict.changed, byDefault.changed)
	count(&r.strict, strict)
	for _, f := range strict.gained {
		r.printFinding("+", f, " (strict)")
	}
	for _, f := range strict.lost {
		r.printFinding("-", f, " (strict)")
	}
	r.printReworded(strict.changed, " (strict)")
	return nil
}

func noteIfAmong(findings []finding, f finding, note string) string {
	if slices.ContainsFunc(findings, func(g finding) bool { return g.identity() == f.identity() }) {
		return note
	}
	return ""
}

func (r *report) printFinding(mark string, f finding, note string) {
	r.printf("%s %s%s: %s", mark, f.identity(), note, f.message)
}

func (r *report) printReworded(changes []change[finding], note string) {
	for _, c := range changes {
		r.printFinding("~", c.after, note)
		r.printf("    was: %s", c.before.message)
	}
}

func (r *report) addSites(before, after run) error {
	if before.Output == "" || after.Output == "" {
		return nil
	}
	oldSites, err := parseSites(before.Output, r.ignore)
	if err != nil {
		return err
	}
	newSites, err := parseSites(after.Output, r.ignore)
	if err != nil {
		return err
	}

	d := compareSites(oldSites, newSites)
	count(&r.sites, d)
	for _, s := range d.gained {
		r.printSite("+", s, s.summary())
	}
	for _, s := range d.lost {
		r.printSite("-", s, s.summary())
	}
	for _, c := range d.changed {
		fields := changedFields(c.before, c.after)
		if more := len(fields) - maxFields; more > 0 {
			fields = append(fields[:maxFields], fmt.Sprintf("and %d more", more))
		}
		r.printSite("~", c.after, strings.Join(fields, "; "))
	}
	return nil
}

func (r *report) printSite(mark string, s site, detail string) {
	r.printf("%s %s site in %s: %s", mark, s.Position, s.Function, detail)
}

// printf prints a line under the current module's name.
func (r *report) printf(format string, args ...any) {
	fmt.Printf("%s  %s\n", r.heading, fmt.Sprintf(format, args...))
	r.heading = ""
}

func (r *report) printTotals() {
	fmt.Printf("modules: %d compared, %d with a crash, %d not loaded in full\n", r.modules, r.crashed, r.incomplete)
	fmt.Printf("findings: %d gained, %d lost, %d reworded\n", r.findings.gained, r.findings.lost, r.findings.changed)
	fmt.Printf("more with -strict: %d gained, %d lost, %d reworded\n", r.strict.gained, r.strict.lost, r.strict.changed)
	fmt.Printf("sites: %d gained, %d lost, %d changed\n", r.sites.gained, r.sites.lost, r.sites.changed)
}

// clean reports whether nothing differed and nothing crashed.
func (r *report) clean() bool {
	if r.crashed > 0 || r.loadsDiffer {
		return false
	}
	return r.findings == tally{} && r.strict == tally{} && r.sites == tally{}
}
