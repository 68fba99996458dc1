package sketch

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

const lowSource = `package low

type Pauser struct{ wake chan int; limit int }

var Default = &Pauser{limit: 3}

func (p *Pauser) Retry(op func() error, names ...string) (err error) {
	seen := map[string]float64{"a": 0.5}
	count := func() { func() { seen[names[0]]++ }() }
	for i := range p.limit {
		if err = op(); err == nil || i < 0 {
			break
		}
		select {
		case _, ok := <-p.wake:
			if !ok {
				return nil
			}
		default:
			count()
		}
	}
	return err
}
`

func roundTrip(t *testing.T, fact *Fact) (*Fact, []byte) {
	t.Helper()
	var buf bytes.Buffer
	if err := gob.NewEncoder(&buf).Encode(fact); err != nil {
		t.Fatal(err)
	}
	data, decoded := slices.Clone(buf.Bytes()), new(Fact)
	if err := gob.NewDecoder(&buf).Decode(decoded); err != nil {
		t.Fatal(err)
	}
	return decoded, data
}

// dump shows the exported fields, which are all that importers are promised.
// An encoding makes no difference between an empty list and none.
func dump(t *testing.T, pkg *Package) string {
	t.Helper()
	data, err := json.Marshal(pkg)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "[]", "null")
}

func TestFactRoundTrip(t *testing.T) {
	lower := func(src Source, imports ...*Fact) (*Package, *Fact) {
		l := Lower(src, NewProgram(imports))
		if len(l.Failures) > 0 {
			t.Fatal(l.Failures)
		}
		return l.Package, l.Export(src, imports)
	}
	lowSrc := check(t, "low", map[string]string{"low.go": lowSource})
	low, lowFact := lower(lowSrc)
	decodedLow, _ := roundTrip(t, lowFact)

	// A diamond, one side of which has been through a file, as under go vet.
	const caller = `; import "low"; func F() error { return low.Default.Retry(nil) }`
	left, leftFact := lower(check(t, "left", map[string]string{"a.go": "package left" + caller}, lowSrc), decodedLow)
	right, rightFact := lower(check(t, "right", map[string]string{"a.go": "package right" + caller}, lowSrc), lowFact)
	_, topFact := lower(check(t, "top", map[string]string{"a.go": "package top"}), leftFact, rightFact)

	decoded, data := roundTrip(t, topFact)
	if len(decoded.imports) != 4 {
		t.Errorf("the fact holds %d packages, want each of the four once", len(decoded.imports))
	}
	if _, again := roundTrip(t, decoded); !bytes.Equal(data, again) {
		t.Error("a decoded fact encodes differently, which would spoil build caches")
	}
	prog := NewProgram([]*Fact{decoded})
	for _, want := range []*Package{low, left, right} {
		if got, want := dump(t, prog.Package(want.Path)), dump(t, want); got != want {
			t.Errorf("decoded\n%s\nwant\n%s", got, want)
		}
	}
	retry := prog.Func("low", "low.Pauser.Retry")
	if inner := retry.Closures[0].Closures[0]; inner.Outermost() != retry || inner.Package() != prog.Package("low") {
		t.Error("a decoded closure is not linked to its function and package")
	}
}

func TestFactRejectsGarbage(t *testing.T) {
	if err := new(Fact).GobDecode([]byte("garbage")); err == nil {
		t.Error("no error")
	}
}

func TestExport(t *testing.T) {
	const waits = "(c chan int) { <-c }\n"
	tests := []struct {
		name  string
		files map[string]string
		want  string // a function with code has a star
	}{
		{"p", map[string]string{
			"a.go":      "func TestConnection" + waits + "func f" + waits,
			"a_test.go": "func TestF" + waits + "func Helper" + waits + "func ExampleValue() int { return 0 }",
		}, "*ExampleValue *Helper *TestConnection *f below"},
		{"main", map[string]string{"a.go": "func Run" + waits + "func f" + waits + "func main() {}"}, "Run"},
		{"p_test", map[string]string{"a_test.go": "func f" + waits}, ""},
		{"odd_test", map[string]string{"a.go": "func f" + waits}, "*f below"},
	}
	for _, test := range tests {
		for name, text := range test.files {
			test.files[name] = "package " + test.name + "\n" + text
		}
		src, imports := check(t, "m/p", test.files), []*Fact{NewFact(&Package{Path: "below"}, nil)}
		fact, _ := roundTrip(t, Lower(src, NewProgram(imports)).Export(src, imports))
		prog := NewProgram([]*Fact{fact})
		var got []string
		for _, f := range prog.Package("m/p").Funcs {
			name := strings.TrimPrefix(f.Name, "m/p.")
			if f.Code != nil {
				name = "*" + name
			}
			got = append(got, name)
		}
		if prog.Package("below") != nil {
			got = append(got, "below")
		}
		if got := strings.Join(got, " "); got != test.want {
			t.Errorf("package %s exports %q, want %q", test.name, got, test.want)
		}
	}
}
