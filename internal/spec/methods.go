package spec

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/mcp-conform/mcp-conform/conformance/result"
)

// Method is a request or a notification, as one side sends it in a range of revisions.
type Method struct {
	Name string
	From result.Role
	In   Range
	// Capability is the path of what must be declared: by the receiver of a request, or the sender of a notification.
	Capability string
	// Params and Result name wire types. A notification has no Result.
	Params, Result string
}

const client, server = result.Client, result.Server

// Methods lists the core methods, and last those of the tasks extension.
// In the stateless era, a server's requests travel inside input_required results.
var Methods = []Method{
	{"initialize", client, Handshake, "", "InitializeRequestParams", "InitializeResult"},
	{"server/discover", client, Stateless, "", "RequestParams", "DiscoverResult"},
	{"ping", client, Handshake, "", "RequestParams", "EmptyResult"},
	{"tools/list", client, All, "tools", "PaginatedRequestParams", "ListToolsResult"},
	{"tools/call", client, All, "tools", "CallToolRequestParams", "CallToolResult"},
	{"resources/list", client, All, "resources", "PaginatedRequestParams", "ListResourcesResult"},
	{"resources/templates/list", client, All, "resources", "PaginatedRequestParams", "ListResourceTemplatesResult"},
	{"resources/read", client, All, "resources", "ReadResourceRequestParams", "ReadResourceResult"},
	{"resources/subscribe", client, Handshake, "resources.subscribe", "ResourceRequestParams", "EmptyResult"},
	{"resources/unsubscribe", client, Handshake, "resources.subscribe", "ResourceRequestParams", "EmptyResult"},
	{"prompts/list", client, All, "prompts", "PaginatedRequestParams", "ListPromptsResult"},
	{"prompts/get", client, All, "prompts", "GetPromptRequestParams", "GetPromptResult"},
	{"completion/complete", client, CompletionsCapability, "completions", "CompleteRequestParams", "CompleteResult"},
	{"completion/complete", client, Range{To: "2024-11-05"}, "", "CompleteRequestParams", "CompleteResult"},
	{"logging/setLevel", client, Handshake, "logging", "SetLevelRequestParams", "EmptyResult"},
	{"subscriptions/listen", client, Stateless, "", "SubscriptionsListenRequestParams", "SubscriptionsListenResult"},
	{"tasks/get", client, CoreTasks, "tasks", "TaskRequestParams", "GetTaskResult"},
	{"tasks/result", client, CoreTasks, "tasks", "TaskRequestParams", "GetTaskPayloadResult"},
	{"tasks/cancel", client, CoreTasks, "tasks.cancel", "TaskRequestParams", "CancelTaskResult"},
	{"tasks/list", client, CoreTasks, "tasks.list", "PaginatedRequestParams", "ListTasksResult"},
	{"notifications/initialized", client, Handshake, "", "NotificationParams", ""},
	{"notifications/cancelled", client, All, "", "CancelledNotificationParams", ""},
	{"notifications/progress", client, Handshake, "", "ProgressNotificationParams", ""},
	{"notifications/roots/list_changed", client, Handshake, "roots.listChanged", "NotificationParams", ""},
	{"notifications/tasks/status", client, CoreTasks, "tasks", "TaskStatusNotificationParams", ""},

	{"ping", server, Handshake, "", "RequestParams", "EmptyResult"},
	{"roots/list", server, All, "roots", "ListRootsRequestParams", "ListRootsResult"},
	{"sampling/createMessage", server, All, "sampling", "CreateMessageRequestParams", "CreateMessageResult"},
	{"elicitation/create", server, Elicitation, "elicitation", "ElicitRequestParams", "ElicitResult"},
	{"tasks/get", server, CoreTasks, "tasks", "TaskRequestParams", "GetTaskResult"},
	{"tasks/result", server, CoreTasks, "tasks", "TaskRequestParams", "GetTaskPayloadResult"},
	{"tasks/cancel", server, CoreTasks, "tasks.cancel", "TaskRequestParams", "CancelTaskResult"},
	{"tasks/list", server, CoreTasks, "tasks.list", "PaginatedRequestParams", "ListTasksResult"},
	{"notifications/cancelled", server, All, "", "CancelledNotificationParams", ""},
	{"notifications/progress", server, All, "", "ProgressNotificationParams", ""},
	{"notifications/message", server, All, "logging", "LoggingMessageNotificationParams", ""},
	{"notifications/tools/list_changed", server, All, "tools.listChanged", "NotificationParams", ""},
	{"notifications/prompts/list_changed", server, All, "prompts.listChanged", "NotificationParams", ""},
	{"notifications/resources/list_changed", server, All, "resources.listChanged", "NotificationParams", ""},
	{"notifications/resources/updated", server, All, "resources.subscribe", "ResourceUpdatedNotificationParams", ""},
	{"notifications/subscriptions/acknowledged", server, Stateless, "", "SubscriptionsAcknowledgedNotificationParams", ""},
	{"notifications/elicitation/complete", server, Range{From: "2025-11-25", To: "2025-11-25"}, "", "ElicitationCompleteNotificationParams", ""},
	{"notifications/tasks/status", server, CoreTasks, "tasks", "TaskStatusNotificationParams", ""},

	{"tasks/get", client, Stateless, TasksExtension, "TaskRequestParams", "GetTaskResult"},
	{"tasks/update", client, Stateless, TasksExtension, "UpdateTaskRequestParams", "UpdateTaskResult"},
	{"tasks/cancel", client, Stateless, TasksExtension, "TaskRequestParams", "CancelTaskResult"},
	{"notifications/tasks", server, Stateless, TasksExtension, "TaskStatusNotificationParams", ""},
}

// InputMethods are the requests that a server may answer with input_required.
var InputMethods = []string{"tools/call", "prompts/get", "resources/read"}

// FindMethod returns the method that a side may send under this name in a revision, or nil.
func FindMethod(revision Revision, from result.Role, name string) *Method {
	for i := range Methods {
		if method := &Methods[i]; method.Name == name && method.From == from && method.In.Has(revision) {
			return method
		}
	}
	return nil
}

// IsMethod reports whether either side has a method of this name in any revision.
func IsMethod(name string) bool {
	return slices.ContainsFunc(Methods, func(method Method) bool { return method.Name == name })
}

// Declares reports whether capabilities hold the capability at path. null and false declare nothing.
func Declares(capabilities gjson.Result, path string) bool {
	declared := capabilities.Get(path)
	return declared.Type != gjson.Null && declared.Type != gjson.False
}
