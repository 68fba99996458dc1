package drivers

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const ciPage = "ci.md"

// installedShop returns a copy of the shop, once retrylint is installed.
func installedShop(t *testing.T) string {
	t.Helper()
	needRetrylint(t)
	return newShop(t)
}

func TestBaselineRecipe(t *testing.T) {
	shop := installedShop(t)
	write, compare, _ := strings.Cut(recipe(ciPage, "Baselines", "sh"), "\n")
	run(t, 0, shop, write)
	run(t, 0, shop, compare)

	const file = "stock/forever.go"
	writeFile(t, shop, file, replace(t, readFile(t, shop, file), "time.Sleep(time.Second)", "_ = time.Second"))
	found := parseLines(standaloneLine, run(t, 3, shop, compare).stdout)
	found.want(t, file, "immediateretry")
	if len(found) != 1 {
		t.Errorf("old findings came back:\n%v", found)
	}
}

// steps returns the commands of the workflow under a heading.
func steps(heading string) string {
	var script strings.Builder
	for _, match := range regexp.MustCompile(`- run: (.*\n)`).FindAllStringSubmatch(recipe(ciPage, heading, "yaml"), -1) {
		script.WriteString(match[1])
	}
	return script.String()
}

func TestWorkflowRecipes(t *testing.T) {
	url, err := origin()
	check(t, err)
	shop, bin := newShop(t), t.TempDir()
	env := []string{"URL=" + url, "GOBIN=" + bin, "GITHUB_WORKSPACE=" + shop, "GOWORK="}
	const path = "PATH=$GOBIN:$PATH\n"

	// The project's workspace does not hold the clone.
	run(t, 0, shop, `go work init . && git clone -q "$URL" .retrylint`, env...)
	wantText(t, run(t, 3, shop, path+steps("GitHub Actions"), env...).stdout, "::warning file=stock/reach.go,")

	run(t, 0, shop, path+steps("SARIF"), env...)
	var log struct{ Runs []struct{ Results []any } }
	check(t, json.Unmarshal([]byte(readFile(t, shop, "retrylint.sarif")), &log))
	if len(log.Runs) != 1 || len(log.Runs[0].Results) == 0 {
		t.Errorf("the log has the runs %v", log.Runs)
	}
}

func TestWorkflowsAreValid(t *testing.T) {
	if _, err := exec.LookPath("actionlint"); err != nil {
		t.Skip(err)
	}
	annotating := recipe(ciPage, "GitHub Actions", "yaml")
	allButLastStep := annotating[:strings.LastIndex(annotating, "      - ")]
	scanning := replace(t, allButLastStep, "permissions:\n", "permissions:\n  security-events: write\n  actions: read\n")

	dir := t.TempDir()
	writeFile(t, dir, "annotating.yml", annotating)
	writeFile(t, dir, "scanning.yml", scanning+recipe(ciPage, "SARIF", "yaml"))
	run(t, 0, dir, "actionlint annotating.yml scanning.yml")
}

func TestPreCommitRecipe(t *testing.T) {
	if _, err := exec.LookPath("pre-commit"); err != nil {
		t.Skip(err)
	}
	url, err := origin()
	check(t, err)
	repo := strings.TrimPrefix(url, "file://")
	config := replace(t, recipe(ciPage, "pre-commit", "yaml"), "/path/to/retrylint", repo)
	config = replace(t, config, "COMMIT", strings.TrimSpace(run(t, 0, repo, "git rev-parse HEAD").stdout))

	shop, home := installedShop(t), "PRE_COMMIT_HOME="+filepath.Join(scratch, "pre-commit")
	writeFile(t, shop, ".pre-commit-config.yaml", config)
	const hook = "git init -q && git add -A && pre-commit run"
	parseLines(standaloneLine, run(t, 1, shop, hook, home).stdout).want(t, "stock/reach.go", "nojitter")

	writeFile(t, shop, ".pre-commit-config.yaml", config+"        args: [-baseline, retrylint-baseline.json, ./...]\n")
	run(t, 0, shop, "retrylint -write-baseline retrylint-baseline.json ./... && "+hook, home)
}

func TestVetRecipes(t *testing.T) {
	shop := installedShop(t)
	commands := strings.Split(recipe("cli.md", "Under go vet", "sh"), "\n")
	parseLines(standaloneLine, run(t, 1, shop, commands[0]).stderr).want(t, "stock/double.go", "nojitter")
	parseVet(t, shop, run(t, 0, shop, commands[1]).stdout).want(t, "orders/refund.go", "ctxsleep")

	run(t, 0, shop, commands[2])
	parseVet(t, shop, run(t, 0, shop, commands[1]).stdout).wantNo(t, "stock/double.go", "nojitter")
}
