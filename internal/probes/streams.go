package probes

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcp-conform/mcp-conform/internal/script"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

const (
	concurrentRequests = "http.concurrent-requests"
	streamEnds         = "http.stream-ends"
	streamPrimed       = "http.stream-primed"
	streamUnbuffered   = "http.stream-unbuffered"
	answersOnStream    = "sse.answers-on-stream"
)

func init() {
	register("overlap-posts", action{judges: []string{concurrentRequests}, run: overlapPosts})
	register("read-answer-stream", action{judges: []string{streamEnds, streamPrimed, streamUnbuffered}, run: readAnswerStream})
	register("find-answer-stream", action{judges: []string{answersOnStream}, run: findAnswerStream})
}

func overlapPosts(ctx context.Context, t *Target, play *script.Play, _ gjson.Result) (err error) {
	concurrent := ruleOf(play, concurrentRequests)
	var requests [3]*wire.Event
	for i := range requests {
		if requests[i], err = play.Send(ctx, outgoing(members{"id": "overlapping-" + strconv.Itoa(i+1), "method": t.Harmless})); err != nil {
			return err
		}
	}
	for _, request := range requests {
		reply, err := play.Reply(ctx, request)
		if err != nil {
			return concurrent.blame(err)
		}
		concurrent.judge(reply.Result.Exists(), "a result on the request's own POST", reply)
	}
	return nil
}

func readAnswerStream(ctx context.Context, t *Target, play *script.Play, _ gjson.Result) error {
	reply, err := play.Exchange(ctx, t.harmlessRequest())
	if err != nil || reply.Answer == nil || reply.Answer.Frame.SSE == nil {
		return err
	}
	first := reply.Events[slices.IndexFunc(reply.Events, func(event *wire.Event) bool { return event.SSE != nil })]
	if primed := ruleOf(play, streamPrimed); first.SSE.ID != "" && len(first.Raw) == 0 {
		primed.pass("")
	} else {
		primed.violate("the stream does not start with an event that has an id and empty data", "", reply)
	}
	judgeBuffering(play, reply)

	ends := ruleOf(play, streamEnds)
	_, err = play.Await(ctx, func(event *wire.Event) bool { return event.Kind == wire.End && event.HTTP == reply.HTTP })
	if errors.Is(err, script.ErrTimeout) {
		ends.violate("the stream is still open "+play.Timeout.String()+" after the response", "", reply)
		reply.HTTP.Abort()
		return nil
	}
	if err == nil {
		ends.pass("")
	}
	return err
}

func judgeBuffering(play *script.Play, stream *script.Reply) {
	if unbuffered := ruleOf(play, streamUnbuffered); strings.EqualFold(stream.HTTP.ResponseHeader.Get("X-Accel-Buffering"), "no") {
		unbuffered.pass("")
	} else {
		unbuffered.violate("the event stream lacks the header X-Accel-Buffering: no", "", stream)
	}
}

func findAnswerStream(_ context.Context, t *Target, play *script.Play, _ gjson.Result) error {
	onStream, opening := ruleOf(play, answersOnStream), t.Opening
	switch {
	case opening.Answer == nil:
	case opening.Answer.Frame.HTTP == opening.Request.HTTP:
		onStream.violate("the answer to initialize came in the response to its POST", "", opening)
	default:
		onStream.pass("")
	}
	return nil
}
