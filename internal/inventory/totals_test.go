package inventory

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestTotals compares the total attempts of each site with the comment on its function.
// The module has SDKs, a helper in another module, and a site that main wires up twice.
func TestTotals(t *testing.T) {
	t.Chdir("../../testdata/inventory/layers")
	files, err := filepath.Glob("*/*.go")
	if err != nil {
		t.Fatal(err)
	}
	comment := regexp.MustCompile(`// total: (\w+)\nfunc (?:\(.*?\) )?(\w+)`)
	want := map[string]string{}
	for _, name := range files {
		src, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range comment.FindAllStringSubmatch(string(src), -1) {
			want[match[2]] = match[1]
		}
	}

	listing := list(t, "./...")
	got := map[string]string{}
	for _, site := range listing.Sites {
		name := strings.TrimPrefix(site.Function, "Dialer.")
		if got[name] = site.TotalAttemptsStatus; site.TotalAttempts != nil {
			got[name] = fmt.Sprint(*site.TotalAttempts)
		}
		if name == "Connect" && !slices.Equal(site.WiredAt, []string{"main.go:6:2", "main.go:7:2"}) {
			t.Errorf("Connect is wired at %q", site.WiredAt)
		}
		if name == "Ask" && site.MaxWaitStatus != "unknown" {
			t.Errorf("the wait of Ask is %s, though its SDK waits too", site.MaxWaitStatus)
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
