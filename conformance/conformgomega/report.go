package conformgomega

import (
	"slices"
	"strings"

	"github.com/onsi/gomega/gcustom"
	"github.com/onsi/gomega/types"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/reports"
)

// Conform succeeds if a *result.Report would give exit code 0.
func Conform() types.GomegaMatcher {
	return reportMatcher("conform", func(report *result.Report) bool { return report.Outcome(result.Fail) == result.Passed })
}

// HaveVerdict succeeds if some run of a *result.Report gives the check that status.
func HaveVerdict(id string, status result.Status) types.GomegaMatcher {
	return reportMatcher("give "+id+" the status "+string(status), func(report *result.Report) bool {
		return slices.ContainsFunc(report.Runs, func(run result.Run) bool {
			check := run.Check(id)
			return check != nil && check.Status == status
		})
	})
}

// reportMatcher shows the terminal report on failure, in place of a dump of the value.
func reportMatcher(claim string, holds func(*result.Report) bool) types.GomegaMatcher {
	shown := &strings.Builder{}
	return gcustom.MakeMatcher(func(report *result.Report) (bool, error) {
		shown.Reset()
		return holds(report), reports.Write(shown, "terminal", report, reports.Options{})
	}).WithTemplate("Expected the report {{.To}} {{.Data.Claim}}:\n{{.Data.Report}}", map[string]any{"Claim": claim, "Report": shown})
}
