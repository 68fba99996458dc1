package sketch

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"
)

type importer []Source

func (imports importer) Import(path string) (*types.Package, error) {
	for _, src := range imports {
		if src.Types.Path() == path {
			return src.Types, nil
		}
	}
	return nil, fmt.Errorf("no package %s", path)
}

func check(t testing.TB, path string, files map[string]string, imports ...Source) Source {
	t.Helper()
	src := Source{Fset: token.NewFileSet(), Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
	}}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := parser.ParseFile(src.Fset, name, files[name], parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		src.Files = append(src.Files, file)
	}
	var err error
	if src.Types, err = (&types.Config{Importer: importer(imports)}).Check(path, src.Fset, src.Files, src.Info); err != nil {
		t.Fatal(err)
	}
	return src
}

// checkWithHTTP checks a package p that has a stand-in for net/http, which is
// much quicker to load.
func checkWithHTTP(t testing.TB, decls string) Source {
	t.Helper()
	http := check(t, "net/http", map[string]string{"http.go": `package http
type Request struct{}
type Response struct{ StatusCode int; Header map[string]string }
type Client struct{}
func (*Client) Do(*Request) (*Response, error) { return nil, nil }`})
	const head = "package p\nimport \"net/http\"\nvar c *http.Client\n"
	return check(t, "p", map[string]string{"p.go": head + decls}, http)
}

func TestLowerFindsWhatGoesRound(t *testing.T) {
	lowered := Lower(checkWithHTTP(t, `
func self() { self() }
func two() { twoB() }; func twoB() { two() }
func three() { threeB() }; func threeB() { threeC() }; func threeC() { three() }
func four() { fourB() }; func fourB() { fourC() }; func fourC() { fourD() }; func fourD() { four() }
func caller() { self(); two() }
func spawns() { go spawns() }
func backward() { L: if c == nil { goto L } }
func forward() { goto L; L: func() { goto L; L: }() }
`), NewProgram(nil))
	var got []string
	for _, f := range lowered.Funcs {
		if f.Recursive || slices.ContainsFunc(f.Code, func(in Instr) bool { return in.Kind == Loop }) {
			got = append(got, strings.TrimPrefix(f.Name, "p."))
		}
	}
	if want := strings.Fields("self two twoB three threeB threeC spawns backward"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLowerPutsResultsStraightIntoVariables(t *testing.T) {
	f := Lower(checkWithHTTP(t, `func pair() (int, error) { return 0, nil }
func next(n int) int { return n + 1 }
func f(s struct{ n int }) {
	n, err := pair()
	_, err = pair()
	s.n, err = pair()
	n = next(n)
	_ = err
}`), NewProgram(nil)).Package.Func("p.f")
	var got []string
	for pc, in := range f.Code {
		if in.Kind != Call {
			continue
		}
		var names []string
		for _, dst := range in.Dst {
			if dst.Op != Local {
				names = append(names, "_")
				continue
			}
			v := f.Vars[dst.N]
			names = append(names, cmp.Or(v.Name, "temp"))
			if int(v.First) > pc {
				t.Errorf("%s is not live after the call that sets it", v.Name)
			}
		}
		got = append(got, strings.Join(names, ","))
	}
	// A field, and a number that is made of itself, need an Assign.
	if want := strings.Fields("n,err _,err temp,temp temp"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLowerMarksStatusOnly(t *testing.T) {
	f := Lower(checkWithHTTP(t, `func f() (result *http.Response) {
	probed, _ := c.Do(nil)
	read, _ := c.Do(nil)
	result, _ = c.Do(nil)
	_, _, _ = probed.StatusCode, read.StatusCode, read.Header
	return
}`), NewProgram(nil)).Package.Func("p.f")
	var got []bool
	for _, in := range f.Code {
		if in.Kind == Call {
			got = append(got, in.Mark&StatusOnly != 0)
		}
	}
	if want := []bool{true, false, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// BenchmarkLower has shapes that invite quadratic work, each in two sizes.
// Ten times the size should take about ten times as long.
func BenchmarkLower(b *testing.B) {
	// Each part is written n times, with # for its number.
	shapes := []struct{ name, before, first, between, second string }{
		{"loops", "", "func f#() { for range 5 { if _, err := c.Do(nil); err == nil { break } } }\n", "", ""},
		{"requests", "func f() {\n", "r#, _ := c.Do(nil); _ = r#.StatusCode\n", "}\n", ""},
		{"labels", "func f() {\n", "if c == nil { goto L# }; c = nil; L#: c = nil\n", "}\n", ""},
		{"dispatcher", "func hub() {\n", "leaf#()\n", "}\n", "func leaf#() {}; func mid#() { hub() }; func top#() { mid#() }\n"},
	}
	for _, shape := range shapes {
		for _, n := range []int{200, 2000} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				repeat := func(part string) string {
					var all strings.Builder
					for i := range n {
						all.WriteString(strings.ReplaceAll(part, "#", fmt.Sprint(i)))
					}
					return all.String()
				}
				src := checkWithHTTP(b, shape.before+repeat(shape.first)+shape.between+repeat(shape.second))
				b.ReportAllocs()
				for b.Loop() {
					Lower(src, NewProgram(nil))
				}
			})
		}
	}
}
