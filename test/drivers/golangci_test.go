package drivers

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const golangciPage = "golangci-lint.md"

// needCustomGCL builds the stock golangci-lint of the version in
// .custom-gcl.yml, and has it build the one with our plugin.
var needCustomGCL = once(func() error {
	config, err := os.ReadFile(filepath.Join(repository, ".custom-gcl.yml"))
	if err != nil {
		return err
	}
	version := regexp.MustCompile(`(?m)^version: (\S+)`).FindSubmatch(config)
	if version == nil {
		return errors.New(".custom-gcl.yml names no version")
	}
	mirror := filepath.Join(scratch, "golangci-lint")
	env := []string{
		"MIRROR=" + mirror,
		"VERSION=" + string(version[1]),
		// The second build, in another folder, then reuses the first.
		"GOFLAGS=-trimpath -buildvcs=false",
		// "golangci-lint custom" clones its own source. It gets a local
		// repository, made from the Go module.
		"GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + mirror + ".insteadOf",
		"GIT_CONFIG_VALUE_0=https://github.com/golangci/golangci-lint.git",
	}
	_, err = output(scratch, `
		module=github.com/golangci/golangci-lint/v2@$VERSION
		go mod download "$module"
		cp -R "$(go list -m -f '{{.Dir}}' "$module")" "$MIRROR"
		chmod -R u+w "$MIRROR"
		cd "$MIRROR"
		`+commitAll+`
		git tag "$VERSION"
		go install ./cmd/golangci-lint`, env...)
	if err != nil {
		return err
	}
	return inClone(recipe(golangciPage, "Build", "sh"), env...)
})

// golangciShop returns a copy of the shop with the given .golangci.yml.
func golangciShop(t *testing.T, config string) string {
	t.Helper()
	needCustomGCL(t)
	shop := newShop(t)
	writeFile(t, shop, ".golangci.yml", config)
	return shop
}

// withSettings returns the documented configuration with a settings block.
func withSettings(t *testing.T, settings string) string {
	t.Helper()
	const anchor = "        type: module\n"
	return replace(t, recipe(golangciPage, "Run", "yaml"), anchor, anchor+"        settings: "+settings+"\n")
}

func golangciFindings(t *testing.T, shop string) findings {
	t.Helper()
	return parseLines(golangciLine, run(t, 1, shop, recipe(golangciPage, "Run", "sh")).stdout)
}

func TestGolangciCrossPackage(t *testing.T) {
	shop := golangciShop(t, recipe(golangciPage, "Run", "yaml"))
	golangciFindings(t, shop).want(t, "stock/reach.go", "nojitter")

	// The cached finding must not outlive a repair two packages away.
	writeFile(t, shop, "backoff/backoff.go", jitteredBackoff)
	after := golangciFindings(t, shop)
	after.wantNo(t, "stock/reach.go", "nojitter")
	after.want(t, "stock/double.go", "nojitter")
}

const jitteredBackoff = `package backoff

import (
	"math/rand/v2"
	"time"
)

func Delay(attempt int) time.Duration {
	return time.Second<<attempt + rand.N(time.Second)
}
`

func TestGolangciSuppression(t *testing.T) {
	for _, comment := range []string{
		"//nolint:retrylint // there is one client",
		"//retrylint:ignore nojitter there is one client",
	} {
		shop := golangciShop(t, recipe(golangciPage, "Run", "yaml"))
		const file = "stock/reach.go"
		line := golangciFindings(t, shop).want(t, file, "nojitter").line
		lines := strings.Split(readFile(t, shop, file), "\n")
		lines[line-1] += " " + comment
		writeFile(t, shop, file, strings.Join(lines, "\n"))

		// Nothing at all may be left: related information would be.
		for _, f := range golangciFindings(t, shop) {
			if f.file == file {
				t.Errorf("%s left %v", comment, f)
			}
		}
	}
}

func TestGolangciFix(t *testing.T) {
	shop := golangciShop(t, recipe(golangciPage, "Run", "yaml"))
	fixable := map[string]string{
		"stock/double.go": "nojitter",
		"stock/xor.go":    "backoffmath",
		"server/limit.go": "bare429",
	}
	before := golangciFindings(t, shop)
	run(t, 1, shop, recipe(golangciPage, "Fix", "sh")) // not every finding has a fix
	run(t, 0, shop, "go vet ./...")
	if unformatted := run(t, 0, shop, "gofmt -l .").stdout; unformatted != "" {
		t.Errorf("--fix left files unformatted:\n%s", unformatted)
	}
	after := golangciFindings(t, shop)
	for file, rule := range fixable {
		before.want(t, file, rule)
		after.wantNo(t, file, rule)
	}
	for _, f := range after {
		before.want(t, f.file, f.rule)
	}
}

func TestGolangciSettings(t *testing.T) {
	config := recipe(golangciPage, "Settings", "yaml") + "\nissues: {uniq-by-line: false}\n"
	found := golangciFindings(t, golangciShop(t, config))
	found.want(t, "orders/refund.go", "ctxsleep")
	found.wantNo(t, "orders/refund.go", "silentretry")
	found.wantNo(t, "orders/refund.go", "nonidempotent")
	found.wantNo(t, "server/limit.go", "bare429")
}

func TestGolangciBadSettings(t *testing.T) {
	for settings, want := range map[string]string{
		"{strikt: true}":      "strikt",
		"{disable: [jitter]}": "unknown rule",
	} {
		shop := golangciShop(t, withSettings(t, settings))
		wantText(t, run(t, 3, shop, recipe(golangciPage, "Run", "sh")).stderr, want)
	}
}

func TestGolangciShippedConfig(t *testing.T) {
	shipped := golangciFindings(t, golangciShop(t, readFile(t, repository, ".golangci.yml")))
	defaults := golangciFindings(t, golangciShop(t, recipe(golangciPage, "Run", "yaml")))
	shipped.want(t, "stock/reach.go", "nojitter")
	if shipped.String() != defaults.String() {
		t.Errorf("with .golangci.yml:\n%v\nwith no settings:\n%v", shipped, defaults)
	}
}
