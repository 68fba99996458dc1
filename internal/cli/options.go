package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint"
)

// options are the flags and arguments of a lint run.
type options struct {
	settings retrylint.Settings
	named    map[string]bool // the rules that a flag turns on or off
	patterns []string
	tags     string

	format                  format
	json, fix, diff         bool
	baseline, writeBaseline string
	context                 int
	verbose                 bool

	debug                         string
	cpuProfile, memProfile, trace string
}

// A format is a value of -format.
type format string

const (
	textFormat   format = "text"
	sarifFormat  format = "sarif"
	githubFormat format = "github"
)

func (f *format) String() string { return string(*f) }

func (f *format) Set(value string) error {
	if *f = format(value); *f != textFormat && *f != sarifFormat && *f != githubFormat {
		return errors.New("want text, sarif or github")
	}
	return nil
}

// allRules returns the default rules and the strict ones.
func allRules() []*analysis.Analyzer { return retrylint.Analyzers(retrylint.Settings{Strict: true}) }

// sharedFlags defines the flags that go vet passes on as well.
func (o *options) sharedFlags() *flag.FlagSet {
	flags := flag.NewFlagSet("retrylint", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	o.settings.Register(flags)
	o.named = make(map[string]bool)
	for _, rule := range allRules() {
		flags.BoolFunc(rule.Name, summary(rule), func(value string) (err error) {
			if o.named[rule.Name], err = strconv.ParseBool(value); err != nil {
				return errors.New("want true or false")
			}
			return nil
		})
	}
	flags.BoolVar(&o.json, "json", false, "print findings as JSON, as go vet does, and exit 0")
	flags.BoolVar(&o.diff, "diff", false, "with -fix, print a unified diff and change no file")
	return flags
}

const tagsUsage = "comma-separated build `tags`"

// flags defines every flag.
func (o *options) flags() *flag.FlagSet {
	flags := o.sharedFlags()
	o.format = textFormat
	flags.Var(&o.format, "format", "print findings in this `format`: text, sarif or github")
	flags.BoolVar(&o.fix, "fix", false, "apply the suggested fixes")
	flags.Func("baseline", "report only the findings that this `file` does not list", setPath(&o.baseline))
	flags.Func("write-baseline", "list the findings in this `file`, and exit 0", setPath(&o.writeBaseline))
	flags.StringVar(&o.tags, "tags", "", tagsUsage)
	flags.IntVar(&o.context, "c", -1, "show each finding's source, with so many `lines` around it")
	flags.BoolVar(&o.verbose, "v", false, "list each retry site that was not judged, and why")
	flags.StringVar(&o.debug, "debug", "", "`letters`: t to print timings, p to do one package at a time, v for -v")
	flags.StringVar(&o.cpuProfile, "cpuprofile", "", "write a CPU profile to this `file`")
	flags.StringVar(&o.memProfile, "memprofile", "", "write a memory profile to this `file`")
	flags.StringVar(&o.trace, "trace", "", "write an execution trace to this `file`")
	// Scripts written for multichecker may pass these.
	flags.Bool("all", false, "")
	flags.Bool("source", false, "")
	return flags
}

// setPath rejects an empty path, which is what an unset shell variable gives.
func setPath(path *string) func(string) error {
	return func(value string) error {
		if *path = value; value == "" {
			return errors.New("want the name of a file")
		}
		return nil
	}
}

func parseOptions(args []string) (*options, error) {
	o := new(options)
	flags := o.flags()
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	o.patterns = flags.Args()
	o.verbose = o.verbose || strings.Contains(o.debug, "v")
	return o, o.validate()
}

func (o *options) validate() error {
	outcomes := map[string]bool{
		"-fix":                        o.fix,
		"-json":                       o.json,
		"-write-baseline":             o.writeBaseline != "",
		"-format=" + string(o.format): o.format != textFormat,
	}
	maps.DeleteFunc(outcomes, func(_ string, chosen bool) bool { return !chosen })
	misplaced := slices.IndexFunc(o.patterns, func(p string) bool { return strings.HasPrefix(p, "-") })
	// A flag whose file was forgotten takes the first of the arguments.
	profiles := []string{o.cpuProfile, o.memProfile, o.trace}
	source := slices.IndexFunc(profiles, func(path string) bool { return strings.HasSuffix(path, ".go") })
	switch {
	case source >= 0:
		return fmt.Errorf("will not write to %s, which is named as Go source; give the flag a file of its own", profiles[source])
	case len(o.patterns) == 0:
		return errors.New("no packages given; ./... stands for all below this directory")
	case misplaced >= 0:
		return fmt.Errorf("%s must come before the packages", o.patterns[misplaced])
	case len(outcomes) > 1:
		return fmt.Errorf("%s cannot be used together", strings.Join(slices.Sorted(maps.Keys(outcomes)), " and "))
	case o.baseline != "" && o.writeBaseline != "":
		return errors.New("-baseline and -write-baseline cannot be used together")
	case o.diff && !o.fix:
		return errors.New("-diff needs -fix")
	}
	return o.settings.Validate()
}

// analyzers returns the rules that flags turn on, if there are any, and
// otherwise the suite without those that flags turn off.
func (o *options) analyzers() []*analysis.Analyzer {
	suite := retrylint.Analyzers(o.settings)
	only := slices.Contains(slices.Collect(maps.Values(o.named)), true)
	if only && !o.settings.Strict {
		suite = append(suite, retrylint.StrictAnalyzers(o.settings)...)
	}
	return slices.DeleteFunc(suite, func(rule *analysis.Analyzer) bool {
		on, named := o.named[rule.Name]
		return !on && (only || named)
	})
}
