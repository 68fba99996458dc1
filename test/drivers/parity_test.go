package drivers

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"
)

// shopFaults lists the rules that report in each file of the shop by default.
var shopFaults = map[string][]string{
	"orders/nested.go":    {"nestedretry"},
	"orders/price.go":     {"nonidempotent"},
	"orders/refund.go":    {"nonidempotent"},
	"orders/submit.go":    {"drainedbody", "nonidempotent", "permanentretry", "retryafter"},
	"server/limit.go":     {"bare429"},
	"stock/directives.go": {"nojitter", "retrydirective"},
	"stock/double.go":     {"nojitter"},
	"stock/forever.go":    {"unboundedretry"},
	"stock/hammer.go":     {"immediateretry"},
	"stock/reach.go":      {"nojitter"},
	"stock/xor.go":        {"backoffmath"},
}

func TestDriversAgreeByDefault(t *testing.T) {
	shop := goplsShop(t)
	found := agreedFindings(t, shop, "", recipe(golangciPage, "Run", "yaml"), ourGopls)

	got := make(map[string][]string)
	for _, f := range found {
		got[f.file] = append(got[f.file], f.rule)
		slices.Sort(got[f.file])
	}
	if !maps.EqualFunc(got, shopFaults, slices.Equal) {
		t.Errorf("found:\n%v\nwant these rules: %v", found, shopFaults)
	}
}

func TestDriversAgreeWithEverySetting(t *testing.T) {
	const (
		flags    = "-strict -idempotency-keys=Shop-Ticket -harmless-urls=/price -max-attempts=4 -test -generated"
		settings = "{strict: true, idempotency-keys: [Shop-Ticket], harmless-urls: [/price], max-attempts: 4, test: true, generated: true}"
	)
	shop := goplsShop(t)
	run(t, 0, shop, "retrylint gopls -o gopls "+flags)
	config := replace(t, withSettings(t, settings), "linters:\n", "linters:\n  exclusions: {generated: disable}\n")
	found := agreedFindings(t, shop, flags, config, filepath.Join(shop, "gopls"))

	for _, rule := range []string{"constantbackoff", "silentretry", "ctxsleep", "unboundedretry"} {
		found.want(t, "orders/refund.go", rule)
	}
	found.wantNo(t, "orders/refund.go", "nonidempotent")
	found.wantNo(t, "orders/price.go", "nonidempotent")
	found.want(t, "stock/hammer_test.go", "immediateretry")
	found.want(t, "stock/generated.go", "immediateretry")
}

func TestDriversAgreeOnErrors(t *testing.T) {
	const flags = "-severity=error"
	shop := goplsShop(t)
	run(t, 0, shop, "retrylint gopls -o gopls "+flags)
	found := agreedFindings(t, shop, flags, withSettings(t, "{severity: error}"), filepath.Join(shop, "gopls"))

	found.want(t, "stock/hammer.go", "immediateretry")
	found.wantNo(t, "stock/double.go", "nojitter")
}

// agreedFindings returns the standalone command's findings, after checking
// that the other drivers give the same positions, rules and messages.
func agreedFindings(t *testing.T, shop, flags, golangciConfig, gopls string) findings {
	t.Helper()
	needCustomGCL(t)
	writeFile(t, shop, ".golangci.yml", golangciConfig)

	report := run(t, 3, shop, "retrylint "+flags+" ./...")
	standalone := parseLines(standaloneLine, report.stdout+report.stderr)
	vet := run(t, 0, shop, `go vet -vettool="$GOBIN/retrylint" -json `+flags+" ./...")
	for driver, found := range map[string]findings{
		"go vet":        parseVet(t, shop, vet.stdout),
		"golangci-lint": golangciFindings(t, shop),
		"gopls":         goplsFindings(t, gopls, shop, "{}"),
	} {
		if found.String() != standalone.String() {
			t.Errorf("%s found:\n%v\nthe standalone command found:\n%v", driver, found, standalone)
		}
	}
	return standalone
}
