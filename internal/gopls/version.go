package gopls

import (
	"context"
	"fmt"
	"go/version"
	"strings"
)

// tested lists the releases of gopls that test/drivers tests, newest first,
// each with the go line of its go.mod.
//
// Each is built with the x/tools that it pins, whatever our go.mod says. So the
// analyzers may use no API of x/tools that the last one's pin lacks.
var tested = []struct{ gopls, needs string }{
	{"v0.25.0", "go1.27.0"},
	{"v0.23.0", "go1.26.0"}, // pins x/tools between v0.47.0 and v0.48.0
}

// defaultVersion returns the release to build with the Go that is in use in
// the current directory.
func defaultVersion(ctx context.Context) (string, error) {
	out, err := goCommand(ctx, ".", "env", "GOVERSION")
	if err != nil {
		return "", fmt.Errorf("cannot tell which Go is in use: %w", err)
	}
	return newestFor(strings.TrimSpace(string(out))), nil
}

// newestFor returns the newest tested release that a version of Go can build.
// If there is none it returns the oldest, for which the go command either
// fetches a toolchain or says which it needs.
func newestFor(goVersion string) string {
	goVersion, _, _ = strings.Cut(goVersion, " ") // "go1.27.3 X:experiment"
	for _, release := range tested {
		if version.Compare(goVersion, release.needs) >= 0 {
			return release.gopls
		}
	}
	return tested[len(tested)-1].gopls
}
