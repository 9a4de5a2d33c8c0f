package spec

import (
	"encoding/base64"
	"strings"
)

// Error codes.
const (
	ParseError          = -32700
	InvalidRequest      = -32600
	MethodNotFound      = -32601
	InvalidParams       = -32602
	InternalError       = -32603
	ResourceNotFound    = -32002
	HeaderMismatch      = -32020
	MissingCapability   = -32021
	UnsupportedVersion  = -32022
	ElicitationRequired = -32042
)

// Reserved _meta keys.
const (
	MetaProgressToken  = "progressToken"
	MetaVersion        = "io.modelcontextprotocol/protocolVersion"
	MetaClientInfo     = "io.modelcontextprotocol/clientInfo"
	MetaCapabilities   = "io.modelcontextprotocol/clientCapabilities"
	MetaLogLevel       = "io.modelcontextprotocol/logLevel"
	MetaServerInfo     = "io.modelcontextprotocol/serverInfo"
	MetaSubscriptionID = "io.modelcontextprotocol/subscriptionId"
)

// HTTP header names, in the form that net/http keeps them.
const (
	HeaderSession     = "Mcp-Session-Id"
	HeaderVersion     = "Mcp-Protocol-Version"
	HeaderMethod      = "Mcp-Method"
	HeaderName        = "Mcp-Name"
	HeaderParamPrefix = "Mcp-Param-"
	HeaderLastEventID = "Last-Event-Id"
)

// LogLevels lists the log levels, least severe first.
var LogLevels = []string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}

// NameParams gives, by method, the member of params that the Mcp-Name header mirrors.
var NameParams = map[string]string{
	"tools/call": "name", "prompts/get": "name", "resources/read": "uri",
	"tasks/get": "taskId", "tasks/update": "taskId", "tasks/cancel": "taskId",
}

// List describes one of the paginated lists.
type List struct {
	Method     string
	Capability string
	// Field is the member of the result that holds the items, and Key the member that names one.
	Field, Key string
}

// Lists holds every list that a server may offer.
var Lists = []List{
	{"tools/list", "tools", "tools", "name"},
	{"resources/list", "resources", "resources", "uri"},
	{"resources/templates/list", "resources", "resourceTemplates", "uriTemplate"},
	{"prompts/list", "prompts", "prompts", "name"},
}

const sentinelPrefix, sentinelSuffix = "=?base64?", "?="

// EncodeHeader returns value as an Mcp-Name or Mcp-Param header carries it.
func EncodeHeader(value string) string {
	_, ambiguous := cutSentinel(value)
	unsafe := strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' })
	if ambiguous || unsafe || strings.TrimSpace(value) != value {
		return sentinelPrefix + base64.StdEncoding.EncodeToString([]byte(value)) + sentinelSuffix
	}
	return value
}

// DecodeHeader undoes EncodeHeader. It fails if the header is marked as Base64 but is not.
func DecodeHeader(header string) (string, error) {
	encoded, marked := cutSentinel(header)
	if !marked {
		return header, nil
	}
	value, err := base64.StdEncoding.DecodeString(encoded)
	return string(value), err
}

func cutSentinel(value string) (inner string, marked bool) {
	inner, prefixed := strings.CutPrefix(value, sentinelPrefix)
	inner, suffixed := strings.CutSuffix(inner, sentinelSuffix)
	return inner, prefixed && suffixed
}
