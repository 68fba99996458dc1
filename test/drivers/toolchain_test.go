package drivers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The releases of Go that retrylint supports.
const (
	go126 = "go1.26.8"
	go127 = "go1.27.3"
	go128 = "go1.28rc1"
)

// useGo returns the environment of a user who has installed the given Go, and
// with it retrylint. It skips the test if that Go cannot be had.
func useGo(t *testing.T, toolchain string) (env []string) {
	t.Helper()
	goroot, err := output(scratch, "go env GOROOT", "GOTOOLCHAIN="+toolchain)
	if err != nil {
		t.Skipf("%s is not to be had through GOTOOLCHAIN: %v", toolchain, err)
	}
	// gopls misreads the standard library unless its Go is the one on PATH.
	path := []string{binFor(toolchain), filepath.Join(strings.TrimSpace(goroot), "bin"), os.Getenv("PATH")}
	env = []string{
		"GOTOOLCHAIN=local",
		"GOBIN=" + binFor(toolchain),
		"PATH=" + strings.Join(path, string(os.PathListSeparator)),
	}
	run(t, 0, repository, "go install ./cmd/retrylint", env...)
	wantText(t, run(t, 0, scratch, "retrylint version", env...).stdout, toolchain)
	return env
}

// binFor returns the folder of the programs that were built with a toolchain.
func binFor(toolchain string) string { return filepath.Join(scratch, toolchain) }

// wantSameInVet checks that go vet and the standalone command find the shop's
// faults alike.
func wantSameInVet(t *testing.T, shop, retrylint string, env []string) {
	t.Helper()
	env = append(env, "RETRYLINT="+retrylint)
	standalone := parseLines(standaloneLine, run(t, 3, shop, `"$RETRYLINT" ./...`, env...).stdout)
	standalone.want(t, "stock/reach.go", "nojitter") // which takes a fact from another package

	vet := parseVet(t, shop, run(t, 0, shop, `go vet -vettool="$RETRYLINT" -json ./...`, env...).stdout)
	if vet.String() != standalone.String() {
		t.Errorf("go vet found:\n%v\nthe standalone command found:\n%v", vet, standalone)
	}
}

func TestVetOnEachGo(t *testing.T) {
	for _, toolchain := range []string{go126, go127, go128} {
		t.Run(toolchain, func(t *testing.T) {
			env, shop := useGo(t, toolchain), newShop(t)
			wantSameInVet(t, shop, filepath.Join(binFor(toolchain), "retrylint"), env)

			const file = "stock/double.go"
			wantText(t, run(t, 1, shop, `go vet -vettool="$GOBIN/retrylint" ./stock`, env...).stderr, file+":")
			run(t, 0, shop, `go fix -fixtool="$GOBIN/retrylint" ./stock && go build ./stock`, env...)
			wantText(t, readFile(t, shop, file), "rand.")
		})
	}
}

func TestBuiltWithNewerGo(t *testing.T) {
	useGo(t, go128)
	wantSameInVet(t, newShop(t), filepath.Join(binFor(go128), "retrylint"), useGo(t, go126))
}

func TestBuiltWithOlderGo(t *testing.T) {
	useGo(t, go126)
	for _, toolchain := range []string{go127, go128} {
		t.Run(toolchain, func(t *testing.T) {
			env := append(useGo(t, toolchain), "RETRYLINT="+filepath.Join(binFor(go126), "retrylint"))
			shop := newShop(t)
			for _, command := range []string{`"$RETRYLINT"`, `go vet -vettool="$RETRYLINT"`, `go fix -fixtool="$RETRYLINT"`} {
				r := run(t, 1, shop, command+" ./...", env...)
				if strings.Count(r.stderr, "but retrylint was built with go1.26; install it again") != 1 {
					t.Errorf("%s should say once what to do, got %v", command, r)
				}
			}
		})
	}
}

// The other tests of gopls run the release for the Go at hand.
func TestGoplsOnEachGo(t *testing.T) {
	for toolchain, release := range map[string]string{go126: "v0.23.0", go127: "v0.25.0"} {
		t.Run(toolchain, func(t *testing.T) {
			env, shop := useGo(t, toolchain), newShop(t)
			run(t, 0, shop, `retrylint gopls -o "$GOBIN/gopls"`, env...)
			wantText(t, run(t, 0, shop, "gopls version", env...).stdout, "gopls "+release)

			const file = "stock/reach.go"
			want := parseLines(standaloneLine, run(t, 3, shop, "retrylint ./stock", env...).stdout).want(t, file, "nojitter")
			wantText(t, run(t, 0, shop, "gopls check "+file, env...).stdout, want.message)
		})
	}
}
