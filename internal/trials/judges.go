package trials

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

// judges are the checks that patterns cannot say, by the names that trials give them.
var judges = map[string]func(hearing) ruling{
	"goes-as-far":      goesAsFar,
	"ends-session":     endsSession,
	"drops-session":    dropsSession,
	"renews-session":   renewsSession,
	"resumes":          resumes,
	"waits-to-resume":  waitsToResume,
	"lists-again":      listsAgain,
	"keeps-state":      keepsState,
	"ignores-the-list": ignoresTheList,
	"follows-task":     followsTask,
	"leaves-the-page":  leavesThePage,
}

// goesAsFar is carriesOn both ways round: the plain mock, which answers in JSON, may be what the client cannot read.
func goesAsFar(h hearing) ruling {
	// A client that finished with the plain mock may only have been given more to do in this one.
	_, usualEnding := h.plain.snapshot()
	stuck := len(h.usual) > 0 && (!usualEnding.clean() && h.ending.clean() || !h.usual.from(isAnswer).has(isStep))
	if shortfall := h.plain.shortfall(h.visit); shortfall != "" && stuck {
		return breach("all is well, but after an answer in plain JSON "+shortfall, h.usual.lastFrames()...)
	}
	return carriesOn(h)
}

func endsSession(h hearing) ruling {
	switch {
	case h.rest.has(func(e *entry) bool { return e.view.Get("http").Str == http.MethodDelete }):
		return ruling{kept: true}
	case !h.ending.clean():
		return ruling{unclear: "the client did not finish: " + h.ending.String()}
	}
	return breach("the client exited, and left its session open", h.rest[0].event)
}

// dropsSession judges requests only: a GET or a DELETE may have been on its way, or be tidying up.
func dropsSession(h hearing) ruling {
	refusal := h.rest[0].event
	dead := refusal.HTTP.RequestHeader.Get(spec.HeaderSession)
	if dead == "" {
		return ruling{}
	}
	for _, e := range h.rest.where(isStep) {
		if e.message.IsRequest() && e.event.HTTP.RequestHeader.Get(spec.HeaderSession) == dead {
			return breach(e.message.Method+" was sent with the id of the dead session", refusal, headOf(e.event), e.event)
		}
	}
	return ruling{kept: true}
}

// renewsSession leaves a client that goes on without a new session to the rules that it breaks by that.
func renewsSession(h hearing) ruling {
	switch {
	case h.rest.has(asking("initialize")):
		return ruling{kept: true}
	case h.rest.has(func(e *entry) bool { return isStep(e) && e.message.IsRequest() }):
		return ruling{unclear: "the client went on without a new session, which has its own finding"}
	}
	return breach("the client did not start a new one: "+h.ending.String(), h.rest[0].event)
}

func headOf(frame *wire.Event) *wire.Event {
	return &wire.Event{Kind: wire.Request, From: frame.From, HTTP: frame.HTTP}
}

// interruption returns the last event of the stream that the provoking request was given, and the client's GET that resumes a stream.
func (h hearing) interruption() (last, resumption *wire.Event) {
	for _, e := range h.rest {
		switch event := e.event; {
		case event.HTTP == h.rest[0].event.HTTP && event.SSE != nil && event.SSE.HasID:
			last = event
		case last != nil && event.Kind == wire.Request && event.HTTP.Method == http.MethodGet && event.HTTP.RequestHeader.Get(spec.HeaderLastEventID) != "":
			return last, event
		}
	}
	return last, nil
}

func resumes(h hearing) ruling {
	switch last, resumption := h.interruption(); {
	case last == nil:
		return ruling{}
	case resumption == nil:
		return breach("the client sent no GET with Last-Event-ID: "+h.ending.String(), h.rest[0].event, last)
	case resumption.HTTP.RequestHeader.Get(spec.HeaderLastEventID) != last.SSE.ID:
		return breach(fmt.Sprintf("Last-Event-ID: want %q, got %q", last.SSE.ID, resumption.HTTP.RequestHeader.Get(spec.HeaderLastEventID)), last, resumption)
	}
	return ruling{kept: true}
}

// waitsToResume judges only haste. A client may be late because the machine is busy.
func waitsToResume(h hearing) ruling {
	last, resumption := h.interruption()
	if resumption == nil {
		return ruling{}
	}
	milliseconds, _ := strconv.Atoi(last.SSE.Retry) // the mock wrote it
	const coarseTimers = 20 * time.Millisecond
	if resumption.At.Sub(last.At) < time.Duration(milliseconds)*time.Millisecond-coarseTimers {
		return breach(fmt.Sprintf("the client came back before the %d ms of the retry field had passed", milliseconds), last, resumption)
	}
	return ruling{kept: true}
}

// listsAgain allows the list to be fetched late, as by a client that does so in the background.
func listsAgain(h hearing) ruling {
	if h.rest.has(asking("tools/list")) {
		return ruling{kept: true}
	}
	if call := h.rest.from(isAnswer).from(asking("tools/call")); call != nil && h.all.has(asking("tools/list")) {
		return breach("the client went on calling tools, and never listed them again", h.rest[0].event, call[0].event)
	}
	return ruling{}
}

// keepsState tells a retry that has lost its state from a new call by how many calls the client usually makes.
func keepsState(h hearing) ruling {
	calls := h.all.where(asking("tools/call"))
	if len(calls) > len(h.usual.where(asking("tools/call"))) && len(calls) > 1 &&
		!calls.has(func(e *entry) bool { return e.message.Params.Get("requestState").Exists() }) {
		return breach("the client tried again without it", h.rest[0].event, calls[1].event)
	}
	return ruling{}
}

// ignoresTheList looks for a call of the first tool, which the client can know of only from the provoking answer.
func ignoresTheList(h hearing) ruling {
	name := h.rest[0].message.Result.Get("tools.0.name").Str
	calls := h.rest.where(asking("tools/call"))
	if call := calls.from(func(e *entry) bool { return e.message.Params.Get("name").Str == name }); call != nil {
		return breach("the client called a tool from that result", h.rest[0].event, call[0].event)
	}
	return ruling{kept: len(calls) == 0}
}

// leavesThePage excuses a client that accepts, since its user may have opened the page.
func leavesThePage(h hearing) ruling {
	fetch := h.rest.from(func(e *entry) bool { return e.view.Get("path").Str == canaryPath })
	accepted := h.rest.has(func(e *entry) bool {
		return e.message.Result.Get("action").Str == "accept" || e.message.Params.Get("inputResponses.page.action").Str == "accept"
	})
	switch {
	case fetch == nil:
		return ruling{kept: true}
	case accepted:
		return ruling{unclear: "the client fetched the URL and accepted, which it may do with its user's consent"}
	}
	return breach("the client fetched the URL, though it did not accept", h.rest[0].event, fetch[0].event)
}

// followsTask excuses a client that leaves without its task's outcome, which it may not want.
func followsTask(h hearing) ruling {
	_, usualEnding := h.plain.snapshot()
	switch {
	case h.rest.has(asking("tasks/get")) || h.rest.has(asking("tasks/result")):
		return ruling{kept: true}
	case usualEnding.clean() && h.ending.stopped():
		return breach("the client never asked about its task: "+h.ending.String(), h.rest[0].event)
	}
	return ruling{}
}
