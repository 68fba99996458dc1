package drivers

import "testing"

// needRetrylint installs the command from a clone, which is then removed.
var needRetrylint = once(func() error { return inClone("go install ./cmd/retrylint") })

// wantWorking checks a way to start retrylint in a copy of the shop.
func wantWorking(t *testing.T, shop, command string) {
	t.Helper()
	report := run(t, 3, shop, command+" ./...")
	parseLines(standaloneLine, report.stdout+report.stderr).want(t, "stock/reach.go", "nojitter")
	wantText(t, run(t, 0, shop, command+" version").stdout, "retrylint")
	wantText(t, run(t, 0, shop, command+" explain nojitter").stdout, "jitter")
}

func TestInstallFromClone(t *testing.T) {
	needRetrylint(t)
	wantWorking(t, newShop(t), "retrylint")
}

func TestInstallFromWorkingTree(t *testing.T) {
	shop := newShop(t)
	run(t, 0, repository, "go install ./cmd/retrylint", "GOBIN="+shop)
	wantWorking(t, shop, "./retrylint")
}

func TestGoTool(t *testing.T) {
	url, err := origin()
	check(t, err)
	shop := newShop(t)
	// "go get -tool" would ask the module proxy for a module that is not published.
	run(t, 0, shop, `
		git clone -q "$URL" ../retrylint
		go mod edit -replace github.com/retrylint/retrylint=../retrylint \
			-tool github.com/retrylint/retrylint/cmd/retrylint
		go mod tidy`, "URL="+url)
	wantWorking(t, shop, "go tool retrylint")

	// Vendoring has to keep the sources that the root package embeds.
	run(t, 0, shop, "go mod vendor && rm -rf ../retrylint")
	wantWorking(t, shop, "go tool retrylint")
}
