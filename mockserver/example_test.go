package mockserver_test

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"net/http"
	"strings"

	"github.com/mcp-conform/mcp-conform/mockserver"
)

// In a test, mockserver.Start(t) does the same, and closes the mock when the test ends.
func ExampleListen() {
	mock, err := mockserver.Listen(mockserver.Options{Faults: []string{"http-status=503"}})
	if err != nil {
		log.Fatal(err)
	}
	defer mock.Close()

	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo"}}`
	if response, err := http.Post(mock.URL, "application/json", strings.NewReader(call)); err == nil {
		defer response.Body.Close()
		fmt.Println(response.Status)
	}
	fmt.Println(string(mock.Received("tools/call")[0].Params))
	// Output:
	// 503 Service Unavailable
	// {"name":"echo"}
}

func ExampleServer_Pipes() {
	definition, err := mockserver.Parse(`tools: [{name: greet, text: "Hello, ${arguments.who}!"}]`)
	if err != nil {
		log.Fatal(err)
	}
	server, err := mockserver.New(mockserver.Options{Definition: definition, Revisions: []string{"2025-11-25"}})
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	stdout, stdin := server.Pipes()
	_, _ = io.WriteString(stdin, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"greet","arguments":{"who":"Ada"}}}`+"\n")
	answer, _ := bufio.NewReader(stdout).ReadString('\n')
	fmt.Print(answer)
	// Output: {"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"Hello, Ada!"}]}}
}
