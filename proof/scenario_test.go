package proof

import (
	"os"
	"path/filepath"

	"github.com/mcp-conform/mcp-conform/internal/yamlfile"
)

// A defect's `run: {scenario: ...}` is played instead of the suite, for a rule that only a user's own scenario provokes.
func init() {
	serverSettings["scenario"] = func(r *serverRun, value yamlfile.Node) error {
		text, err := value.JSON()
		if err != nil {
			return err
		}
		r.options.Scenarios = []string{filepath.Join(r.t.TempDir(), "scenario.yaml")}
		return os.WriteFile(r.options.Scenarios[0], text, 0o600)
	}
}
