package result_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/mcp-conform/mcp-conform/conformance/result"
)

func TestResult(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "result")
}

func with(checks ...result.Check) result.Run { return result.Run{Checks: checks} }

var (
	pass, warn, fail = result.Check{Status: result.Pass}, result.Check{Status: result.Warn}, result.Check{Status: result.Fail}
	refusing         = []result.Check{fail}
)

var _ = DescribeTable("the outcome", func(run result.Run, failOn result.Status, want result.Outcome) {
	Expect((&result.Report{Runs: []result.Run{run}}).Outcome(failOn)).To(Equal(want))
},
	Entry("a warning", with(pass, warn), result.Fail, result.Passed),
	Entry("a warning, with --fail-on warn", with(pass, warn), result.Warn, result.Findings),
	Entry("a failure", with(pass, fail), result.Fail, result.Findings),
	Entry("nothing tested", with(result.Check{Status: result.Untested}), result.Fail, result.CouldNotRun),
	Entry("a required skip", with(pass, result.Check{Status: result.Skip, Required: true}), result.Fail, result.Findings),
	Entry("an accepted failure", with(result.Check{Status: result.Fail, Baseline: &result.BaselineEntry{Accepted: true}}), result.Fail, result.Passed),
	Entry("a stale entry", with(result.Check{Status: result.Pass, Baseline: &result.BaselineEntry{Stale: true}}), result.Fail, result.Findings),
	Entry("an error", result.Run{Error: "gone", Checks: refusing}, result.Fail, result.CouldNotRun),
	Entry("a named revision that is not spoken", result.Run{Unspoken: "no", Demanded: true}, result.Fail, result.Findings),
	Entry("a host nobody asked about", result.Run{Checks: []result.Check{pass}, Hosts: []result.HostVerdict{{Checks: refusing}}}, result.Fail, result.Passed),
	Entry("a requested host", result.Run{Hosts: []result.HostVerdict{{Requested: true, Checks: refusing}}}, result.Fail, result.Findings),
)
