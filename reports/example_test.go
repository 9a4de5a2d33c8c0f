package reports_test

import (
	"log"
	"os"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/reports"
	"github.com/mcp-conform/mcp-conform/reports/diff"
)

func observing(behaviour string) *result.Report {
	return &result.Report{DurationMs: 400, Runs: []result.Run{{
		Target: "./myserver", Revision: "2025-11-25", Transport: "stdio",
		Checks: []result.Check{{ID: "tools.unknown-tool-refused", Status: result.Pass, Observed: behaviour}},
	}}}
}

func ExampleWrite() {
	if err := reports.Write(os.Stdout, "terminal", observing("isError"), reports.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ./myserver
	//   2025-11-25 · stdio  1 passed
	//
	// 1 passed in 0.4 s
}

func ExampleWriteDiff() {
	changes, err := diff.Compare(observing("error -32602"), observing("isError"))
	if err == nil {
		err = reports.WriteDiff(os.Stdout, "terminal", changes, reports.Options{})
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// ./myserver   2025-11-25 · stdio
	//
	// Changes of behaviour
	//   tools.unknown-tool-refused  error -32602 → isError
	//
	// 1 change of behaviour
}
