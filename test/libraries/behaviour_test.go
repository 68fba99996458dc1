package libraries

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/retrylint/retrylint/internal/known/models"
)

// TestModelsBehaveAlike runs the tests of the behaviour package, which the
// real libraries pass, once more with the models imported in their place.
func TestModelsBehaveAlike(t *testing.T) {
	o := overlay{t: t, Replace: make(map[string]string)}
	files, err := filepath.Glob("behaviour/*_test.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range files {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); models.Has(imported) {
				spec.Path.Value = strconv.Quote(o.runnable(models.Load(imported, "")))
			}
		}
		o.add(name, fset, file)
	}

	table, err := json.Marshal(o)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("go", "test", "-count=1", "-vet=off", "-tags=model", "-overlay="+o.write(table), "./behaviour")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// An overlay is the argument of the go command's -overlay.
type overlay struct {
	t       *testing.T
	Replace map[string]string
}

// runnable returns the path by which to import a model. One that depends on
// the version it is loaded for gets a copy of its own.
func (o overlay) runnable(model *models.Package) string {
	fileName := func(file *ast.File) string { return model.Fset.Position(file.Pos()).Filename }
	if model.Types.Scope().Lookup("importPath") == nil {
		return "github.com/retrylint/retrylint/internal/known/models/" + path.Dir(fileName(model.Files[0]))
	}
	dir := path.Join("copies", model.Types.Path())
	for _, file := range model.Files {
		o.add(path.Join(dir, path.Base(fileName(file))), model.Fset, file)
	}
	return "github.com/retrylint/retrylint/test/libraries/" + dir
}

func (o overlay) add(name string, fset *token.FileSet, file *ast.File) {
	var src bytes.Buffer
	if err := format.Node(&src, fset, file); err != nil {
		o.t.Fatal(err)
	}
	o.Replace[name] = o.write(src.Bytes())
}

func (o overlay) write(content []byte) string {
	name := filepath.Join(o.t.TempDir(), "overlay")
	if err := os.WriteFile(name, content, 0o666); err != nil {
		o.t.Fatal(err)
	}
	return name
}
