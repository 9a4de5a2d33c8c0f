package spec

import "github.com/tidwall/gjson"

// TaskCalls is the path of the capability for calling tools as tasks in CoreTasks.
// TasksExtension is that of the extension that takes its place in the stateless era.
const (
	TaskCalls      = "tasks.requests.tools.call"
	TasksExtension = `extensions.io\.modelcontextprotocol/tasks`
)

// MetaRelatedTask is the _meta key that ties a message to a task in CoreTasks.
const MetaRelatedTask = "io.modelcontextprotocol/related-task"

// The statuses of a task.
const (
	TaskWorking       = "working"
	TaskInputRequired = "input_required"
	TaskCompleted     = "completed"
	TaskFailed        = "failed"
	TaskCancelled     = "cancelled"
)

// TaskEnded reports whether a status is terminal.
func TaskEnded(status string) bool {
	return status == TaskCompleted || status == TaskFailed || status == TaskCancelled
}

// CreatedTask returns the task that a result hands back in place of an outcome, if it does.
func CreatedTask(revision Revision, result gjson.Result) gjson.Result {
	switch {
	case CoreTasks.Has(revision):
		return result.Get("task")
	case Stateless.Has(revision) && result.Get("resultType").Str == "task":
		return result
	}
	return gjson.Result{}
}
