package conformance_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mcp-conform/mcp-conform/conformance"
	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/mockserver"
)

func ExampleRun() {
	handler, err := mockserver.New(mockserver.Options{Faults: []string{"jsonrpc.method-not-found"}})
	if err != nil {
		log.Fatal(err)
	}
	options := conformance.Options{Revisions: []string{"2025-11-25"}}
	report, err := conformance.Run(context.Background(), conformance.Target{Handler: handler}, options)
	handler.Close()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Runs[0].IDs(result.Fail))
	// Output: [jsonrpc.method-not-found]
}
