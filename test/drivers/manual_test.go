package drivers

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// pages returns the Markdown files that match, from the root of the repository.
func pages(t *testing.T, patterns ...string) (names []string) {
	t.Helper()
	for _, pattern := range patterns {
		matches, err := fs.Glob(os.DirFS(repository), pattern)
		check(t, err)
		if len(matches) == 0 {
			t.Fatalf("no page matches %s", pattern)
		}
		names = append(names, matches...)
	}
	return names
}

func TestLinksLeadSomewhere(t *testing.T) {
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, page := range pages(t, "*.md", "docs/*.md", "docs/rules/*.md") {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(readFile(t, repository, page), ""), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = path.Join(path.Dir(page), match[1])
			}
			if _, err := os.Stat(filepath.Join(repository, target)); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchorsIn(readFile(t, repository, target)), anchor) {
				t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
			}
		}
	}
}

// anchorsIn returns the names that GitHub gives to the headings of a page.
func anchorsIn(text string) (anchors []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, match := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}

// The analysis has words of its own, which its architecture page defines and users need not know.
func TestUserPagesHaveNoJargon(t *testing.T) {
	jargon := regexp.MustCompile(`(?i)\b(go(es|ing)?|went)\s+round\b|\b(each|every|first)\s+round\b|\b(out\s+of|in)\s+sight\b`)
	for _, page := range pages(t, "*.md", "docs/rules/*.md", "docs/ci.md", "docs/configuration.md", "docs/editors.md",
		"docs/fixes.md", "docs/golangci-lint.md", "docs/libraries.md", "docs/retrying-well.md", "docs/sites.md") {
		if found := jargon.FindAllString(readFile(t, repository, page), -1); found != nil {
			t.Errorf("%s says %q", page, found)
		}
	}
}

func TestReadmeHasEachRuleWithItsSeverity(t *testing.T) {
	readme := readFile(t, repository, "README.md")
	for _, page := range pages(t, "docs/rules/[a-z]*.md") {
		_, section, _ := strings.Cut(readFile(t, repository, page), "## Severity\n")
		section, _, _ = strings.Cut(section, "\n## ")
		severities := slices.DeleteFunc([]string{"error", "warning"}, func(s string) bool { return !strings.Contains(section, s) })
		want := strings.Join(severities, " or ")
		if !regexp.MustCompile(regexp.QuoteMeta("]("+page+") |") + `[^|]+\| ` + want + ` \|`).MatchString(readme) {
			t.Errorf("the README has no row for %s with the severity %q", page, want)
		}
	}
}

func TestHostedWorkflow(t *testing.T) {
	const workflow = ".github/workflows/ci.yml"
	wantText(t, readFile(t, repository, workflow), "- run: .ci/run\n")
	if _, err := exec.LookPath("actionlint"); err != nil {
		t.Skip(err)
	}
	run(t, 0, repository, "actionlint "+workflow)
}
