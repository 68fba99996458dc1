package drivers

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"testing"
)

const (
	editorsPage = "editors.md"
	ourGopls    = "gopls-retrylint"
)

var buildGopls = once(func() error {
	_, err := output(scratch, recipe(editorsPage, "Build", "sh"))
	return err
})

// goplsShop returns a copy of the shop, once the installed retrylint has built gopls.
func goplsShop(t *testing.T) string {
	t.Helper()
	needRetrylint(t)
	buildGopls(t)
	return newShop(t)
}

func TestGoplsUnsavedBuffer(t *testing.T) {
	const file = "stock/forever.go"
	e := startEditor(t, ourGopls, goplsShop(t), "{}")
	text := e.open(file)
	e.findings(file).wantNo(t, file, "immediateretry")

	e.change(file, replace(t, text, "time.Sleep(time.Second)", "_ = time.Second"))
	const warning = 2
	if d := e.await(file, "immediateretry"); d.Severity != warning {
		t.Errorf("severity is %d, want a warning", d.Severity)
	}
}

func TestGoplsCrossPackage(t *testing.T) {
	const file, helper = "stock/reach.go", "backoff/backoff.go"
	e := startEditor(t, ourGopls, goplsShop(t), "{}")
	e.open(file)
	e.await(file, "nojitter")

	e.open(helper)
	e.change(helper, jitteredBackoff)
	e.findings(file).wantNo(t, file, "nojitter")
}

func TestGoplsQuickFix(t *testing.T) {
	const file = "stock/double.go"
	e := startEditor(t, ourGopls, goplsShop(t), "{}")
	e.open(file)
	e.quickFix(file, e.await(file, "nojitter"))

	wantText(t, e.buffers[file].text, "rand.")
	if left := e.findings(file); len(left) > 0 {
		t.Errorf("after the fix:\n%s\n%v", e.buffers[file].text, left)
	}
}

func TestGoplsTypeErrorElsewhere(t *testing.T) {
	const file = "stock/reach.go"
	e := startEditor(t, ourGopls, goplsShop(t), "{}")
	e.change(file, e.open(file)+"\nfunc Unfinished() int { return missing }\n")
	e.await(file, "compiler")
	e.await(file, "nojitter")
}

// wantDocumentedRules checks the effect of the "analyses" setting that each
// editor's recipe has.
func wantDocumentedRules(t *testing.T, found findings) {
	t.Helper()
	found.wantNo(t, "server/limit.go", "bare429")
	found.want(t, "orders/refund.go", "ctxsleep")
	found.want(t, "orders/refund.go", "nonidempotent")
	found.wantNo(t, "orders/refund.go", "silentretry")
}

func TestGoplsAnalysesSetting(t *testing.T) {
	shop := goplsShop(t)
	var vscode struct {
		Tools   struct{ Gopls string } `json:"go.alternateTools"`
		Options json.RawMessage        `json:"gopls"`
	}
	check(t, json.Unmarshal([]byte(recipe(editorsPage, "VS Code", "json")), &vscode))

	wantDocumentedRules(t, goplsFindings(t, vscode.Tools.Gopls, shop, string(vscode.Options)))
	wantDocumentedRules(t, goplsFindings(t, ourGopls, shop, recipe(editorsPage, "Any LSP client", "json")))
}

// goplsFindings opens every file of the shop, and returns their diagnostics.
func goplsFindings(t *testing.T, server, shop, options string) findings {
	t.Helper()
	files, err := fs.Glob(os.DirFS(shop), "*/*.go")
	check(t, err)
	files = slices.DeleteFunc(files, func(file string) bool { return path.Dir(file) == "sdk" })
	e := startEditor(t, server, shop, options)
	for _, file := range files {
		e.open(file)
	}
	return e.findings(files...)
}

func TestNeovim(t *testing.T) {
	if _, err := exec.LookPath("nvim"); err != nil {
		t.Skip(err)
	}
	shop := goplsShop(t)
	script, err := filepath.Abs("testdata/diagnostics.lua")
	check(t, err)
	writeFile(t, shop, "init.lua", recipe(editorsPage, "Neovim", "lua"))
	r := run(t, 0, shop, `nvim --headless -n -i NONE -u init.lua -l "$SCRIPT" server/limit.go orders/refund.go`,
		"SCRIPT="+script, "XDG_STATE_HOME="+t.TempDir())
	wantDocumentedRules(t, parseLines(standaloneLine, r.stdout))
}

func TestGoplsCommandLine(t *testing.T) {
	shop := goplsShop(t)
	wantText(t, run(t, 0, shop, recipe(editorsPage, "Check without an editor", "sh")).stdout, "stock/reach.go:")
}

func TestGoplsRebuild(t *testing.T) {
	shop := goplsShop(t)
	server := filepath.Join(shop, "bin", "gopls")
	rebuild := recipe(editorsPage, "Settings", "sh")

	// Another Go program stands for the user's own gopls.
	run(t, 0, shop, `mkdir bin && cp "$GOBIN/retrylint" bin/gopls`)
	wantText(t, run(t, 1, shop, rebuild).stderr, "-force")
	run(t, 0, shop, `cmp "$GOBIN/retrylint" bin/gopls`)

	// One that we built is replaced, and what it cached is not used again.
	run(t, 0, shop, `cp "$GOBIN/`+ourGopls+`" bin/gopls`)
	goplsFindings(t, server, shop, "{}").want(t, "orders/refund.go", "nonidempotent")
	r := run(t, 0, shop, rebuild)
	wantText(t, r.stderr, "compiling")
	wantText(t, r.stdout, `"go.alternateTools": {"gopls": "`+server+`"}`)
	found := goplsFindings(t, server, shop, "{}")
	found.wantNo(t, "orders/refund.go", "nonidempotent")
	found.want(t, "orders/refund.go", "silentretry")
}

func TestGoplsForce(t *testing.T) {
	shop := goplsShop(t)
	const force = "retrylint gopls -o gopls -force"
	writeFile(t, shop, "gopls", "mine")

	r := run(t, 1, shop, force, "GOFLAGS=-gcflags=-nosuchflag")
	wantText(t, r.stderr, "cannot compile gopls v0.")
	wantText(t, r.stderr, "flag provided but not defined: -nosuchflag")
	wantText(t, readFile(t, shop, "gopls"), "mine")

	run(t, 0, shop, force+" && ./gopls version")
}
