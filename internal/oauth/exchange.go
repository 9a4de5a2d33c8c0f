package oauth

import (
	"encoding/json"
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

// LargestBody is the most that is read of a metadata document, a form or a token response.
const LargestBody = 1 << 20

// Evidence returns an HTTP exchange as events. A status of zero means that we did not see the response.
func Evidence(exchange *wire.Exchange, sent, received []byte) []*wire.Event {
	events := []*wire.Event{{Kind: wire.Request, From: result.Client, HTTP: exchange}}
	if len(sent) > 0 {
		events = append(events, &wire.Event{Kind: wire.Body, From: result.Client, HTTP: exchange, Raw: sent})
	}
	if exchange.Status != 0 {
		events = append(events, &wire.Event{Kind: wire.Response, From: result.Server, HTTP: exchange})
	}
	if len(received) > 0 {
		events = append(events, &wire.Event{Kind: wire.Body, From: result.Server, HTTP: exchange, Raw: received})
	}
	return events
}

// Object returns the JSON object that a body is. The result does not exist for any other body.
func Object(body []byte) gjson.Result {
	if value := gjson.ParseBytes(body); value.IsObject() && json.Valid(body) {
		return value
	}
	return gjson.Result{}
}

// Strings lists the strings in a JSON array. Any other value has none.
func Strings(array gjson.Result) []string {
	var texts []string
	if array.IsArray() {
		for _, item := range array.Array() {
			if item.Type == gjson.String {
				texts = append(texts, item.Str)
			}
		}
	}
	return texts
}

// Succeeded reports whether an HTTP status is 2xx.
func Succeeded(status int) bool {
	return status >= http.StatusOK && status < http.StatusMultipleChoices
}
