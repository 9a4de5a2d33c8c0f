// Package conformginkgo runs the suite as Ginkgo specs.
package conformginkgo

import (
	"strings"

	"github.com/onsi/ginkgo/v2"

	"github.com/mcp-conform/mcp-conform/conformance"
	"github.com/mcp-conform/mcp-conform/conformance/internal/testcase"
	"github.com/mcp-conform/mcp-conform/conformance/result"
)

// Describe adds a container with one spec for each check, labelled with its topic. The suite runs
// once, before the first of them. Target is called then, so it may start a server and defer its cleanup.
func Describe(text string, target func() conformance.Target, options conformance.Options) bool {
	ginkgo.GinkgoHelper()
	return ginkgo.Describe(text, ginkgo.Ordered, ginkgo.ContinueOnFailure, func() {
		var report *result.Report
		ids, err := conformance.CheckIDs(options)
		ginkgo.BeforeAll(func(ctx ginkgo.SpecContext) {
			if err == nil {
				report, err = conformance.Run(ctx, target(), options)
			}
			if err != nil {
				ginkgo.Fail(err.Error())
			}
		})
		ginkgo.It("can be tested", func() {
			if obstacles := testcase.Obstacles(report); obstacles != "" {
				ginkgo.Fail(obstacles)
			}
		})
		for _, id := range ids {
			topic, _, _ := strings.Cut(id, ".")
			ginkgo.It(id, ginkgo.Label(topic), func() { judge(testcase.Of(report, id)) })
		}
	})
}

func judge(c testcase.Case) {
	switch {
	case c.Failure != "":
		ginkgo.Fail(c.Failure)
	case c.Skipped != "":
		ginkgo.Skip(c.Skipped)
	case c.Remark != "":
		ginkgo.AddReportEntry("finding", c.Remark)
	}
}
