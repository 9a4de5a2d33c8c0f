// Command greeter is a small MCP server on stdio, written with the standard library alone,
// to try the suite on: mcp-conform run -- go run ./examples/greeter
package main

import (
	"bufio"
	"encoding/json"
	"log"
	"os"
)

type object = map[string]any

type request struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
	Params  struct {
		Name      string  `json:"name"`
		Cursor    *string `json:"cursor"`
		Arguments object  `json:"arguments"`
	} `json:"params"`
}

var greet = object{
	"name":        "greet",
	"description": "Greets someone by name.",
	"inputSchema": object{"type": "object", "properties": object{"name": object{"type": "string"}}, "required": []string{"name"}},
	// These two hints say that the tool is harmless, so the suite calls it by default.
	"annotations": object{"readOnlyHint": true, "openWorldHint": false},
}

func main() {
	lines, out := bufio.NewScanner(os.Stdin), json.NewEncoder(os.Stdout)
	lines.Buffer(nil, 16<<20)
	for lines.Scan() {
		if reply := respond(lines.Bytes()); reply != nil {
			reply["jsonrpc"] = "2.0"
			if err := out.Encode(reply); err != nil {
				log.Fatal(err)
			}
		}
	}
}

func respond(line []byte) object {
	var r request
	var reply object
	switch err := json.Unmarshal(line, &r); {
	case !json.Valid(line):
		reply = failure(-32700, "Parse error")
	case r.Version != "2.0" || r.Method == "" || string(r.ID) == "null":
		reply = failure(-32600, "Invalid request")
	case r.ID == nil:
		return nil
	case err != nil:
		reply = failure(-32602, "Invalid params")
	default:
		reply = answer(&r)
	}
	reply["id"] = r.ID
	return reply
}

func answer(r *request) object {
	switch r.Method {
	case "initialize":
		return object{"result": object{
			"protocolVersion": "2025-11-25",
			"capabilities":    object{"tools": object{}},
			"serverInfo":      object{"name": "greeter", "version": "1.0.0"},
		}}
	case "ping":
		return object{"result": object{}}
	case "tools/list":
		if r.Params.Cursor != nil {
			return failure(-32602, "Unknown cursor")
		}
		return object{"result": object{"tools": []object{greet}}}
	case "tools/call":
		return call(r.Params.Name, r.Params.Arguments)
	}
	return failure(-32601, "Method not found")
}

func call(tool string, arguments object) object {
	if tool != "greet" {
		return failure(-32602, "Unknown tool: "+tool)
	}
	name, isText := arguments["name"].(string)
	text := "Hello, " + name + "!"
	if !isText {
		text = "name must be a string"
	}
	return object{"result": object{"content": []object{{"type": "text", "text": text}}, "isError": !isText}}
}

func failure(code int, message string) object {
	return object{"error": object{"code": code, "message": message}}
}
