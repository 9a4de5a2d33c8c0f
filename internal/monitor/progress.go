package monitor

import (
	"net/http"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/spec"
)

// progress is what has been reported under one token.
type progress struct {
	// request is nil once the request is over.
	request *call
	// value is the latest report, if reported, and channel the one that it came on.
	value    float64
	reported bool
	channel  uint64
	// over says that the answer came, on overOn. Only a later frame on that channel is surely late.
	over   bool
	overOn uint64
	// shared says that two requests had the token at once, so that nothing can be said of its reports.
	shared bool
	// asksTask says that the request asked for a task, whose reports outlive its stream. task is the one that it got.
	asksTask bool
	task     *task
}

func (c *call) trackProgress() {
	token := c.Meta(spec.MetaProgressToken)
	if !token.Exists() {
		return
	}
	tokens := &c.sender().tokens
	earlier, used := tokens.get(idKey(token))
	shared := used && earlier.request != nil && !earlier.request.cancelled
	if !c.broken {
		c.check("progress.token-unique", !shared, "the progress token %s is that of a request still in flight", token.Raw)
	}
	c.progress = &progress{request: c, shared: shared, asksTask: c.Params.Get("task").Exists()}
	tokens.put(idKey(token), c.progress)
}

func (c *call) endProgress(answer *message) {
	// A task goes on reporting after the request that made it has been answered.
	if c.progress == nil || answer.Result.Get("task").Exists() || answer.Result.Get("taskId").Exists() {
		return
	}
	c.progress.over, c.progress.overOn = true, answer.channel()
	if c.progress.reported {
		answer.pass("progress.stops")
	}
}

func judgeProgress(msg *message) {
	token, value, tokens := msg.Params.Get("progressToken"), msg.Params.Get("progress").Num, &msg.receiver().tokens
	state, known := tokens.get(idKey(token))
	if !msg.check("progress.token-known", known || tokens.forgot || msg.receiver().garbled, "no request gave the progress token %s", token.Raw) {
		return
	}
	if !known || state.shared || msg.stream.resumes() || msg.broken {
		return
	}
	if state.request != nil {
		msg.scene, msg.subject = msg.after(state.request.Frame), state.request.name().Str
	}
	if state.task != nil {
		msg.judgeRelated(msg.Method, state.task.id)
	}
	switch channel := msg.channel(); {
	case state.over && state.overOn == channel && state.task != nil:
		msg.violate("tasks.progress-stops", "progress was reported after the task was %s", state.task.ending)
	case state.over && state.overOn == channel:
		msg.violate("progress.stops", "progress was reported after the response")
	case state.reported && state.channel == channel:
		msg.check("progress.increases", value > state.value, "params.progress: want more than %v, got %v", state.value, value)
	case state.reported && value == state.value:
		msg.violate("http.one-stream-per-message", "a progress notification was sent on two streams")
	}
	if request := msg.stream.request(); request != nil && msg.from == result.Server && !state.asksTask {
		msg.check("http.stream-related", request.progress == state, "progress came on the stream of another request, %s", request.Method)
	}
	if msg.stream != nil && msg.from == result.Server && !state.asksTask {
		msg.check("http.get-stream-unrelated", msg.stream.Method != http.MethodGet, "a request's progress came on the GET stream")
	}
	state.value, state.reported, state.channel = value, true, msg.channel()
}
