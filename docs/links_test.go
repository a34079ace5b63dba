package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestLinksLeadToFiles(t *testing.T) {
	code := regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	link := regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
	for _, path := range pages(t) {
		text, err := os.ReadFile(path)
		must(t, err)
		for _, match := range link.FindAllSubmatch(code.ReplaceAll(text, nil), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), string(match[1]))); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
