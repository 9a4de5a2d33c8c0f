package testcase_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/mcp-conform/mcp-conform/conformance/internal/testcase"
	"github.com/mcp-conform/mcp-conform/conformance/result"
)

func TestCases(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "testcase")
}

func reportOf(statuses ...result.Status) *result.Report {
	report := &result.Report{}
	for _, status := range statuses {
		report.Runs = append(report.Runs, result.Run{Checks: []result.Check{{ID: "a.b", Status: status, Message: "was " + string(status)}}})
	}
	return report
}

var _ = Describe("a check across runs", func() {
	It("fails if it failed in any", func() {
		c := testcase.Of(reportOf(result.Pass, result.Fail, result.Skip), "a.b")
		Expect(c.Failure).To(ContainSubstring("was fail"))
		Expect(c.Skipped).To(BeEmpty())
	})

	It("passes with a remark on a warning", func() {
		Expect(testcase.Of(reportOf(result.Warn, result.Skip), "a.b")).To(And(
			HaveField("Failure", ""), HaveField("Skipped", ""), HaveField("Remark", ContainSubstring("was warn"))))
	})

	It("is skipped if no run tested it, with the more telling reason", func() {
		Expect(testcase.Of(reportOf(result.Untested, result.Skip), "a.b")).To(Equal(testcase.Case{Skipped: "untested: was untested"}))
	})

	It("has an obstacle when nothing was tested, or a run ended in an error", func() {
		Expect(testcase.Obstacles(reportOf(result.Pass))).To(BeEmpty())
		Expect(testcase.Obstacles(reportOf(result.Skip))).To(Equal("nothing was tested"))
		Expect(testcase.Obstacles(&result.Report{Runs: []result.Run{{Target: "x", Error: "gone"}}})).To(Equal("could not test x: gone"))
	})
})
