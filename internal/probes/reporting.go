package probes

import (
	"context"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"github.com/mcp-conform/mcp-conform/internal/script"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

const (
	fixtureProgress = "fixtures.progress"
	fixtureLogging  = "fixtures.logging"

	// quickLogger is the official tool that logs without a pause.
	quickLogger = "test_logging_tool"
	// officialReports is how many notifications the official tools that pause send.
	officialReports = 3
	// stragglerWait bounds the wait for a notification that its call's answer may have overtaken.
	stragglerWait = 500 * time.Millisecond
)

func init() {
	register("call-with-progress", action{judges: []string{fixtureProgress}, run: callWithProgress})
	register("call-at-log-levels", action{judges: []string{fixtureLogging}, run: callAtLogLevels})
}

func callWithProgress(ctx context.Context, t *Target, play *script.Play, _ gjson.Result) error {
	f, w := t.fixtures[forProgress], watch(play)
	const token = "fixture-progress"
	reply, err := w.play.Follow(ctx, f.request(members{spec.MetaProgressToken: token}))
	if err != nil {
		return err
	}
	// A report under a wrong token is the monitor's finding. On a shared channel it cannot be told from another call's.
	isReport := isMethod("notifications/progress")
	if err := w.judgeReports(ctx, ruleOf(play, fixtureProgress), f, reply, "progress notifications", isReport); err != nil || f.isOfficial() {
		return err
	}
	_, err = w.play.Follow(ctx, f.request(nil))
	return err
}

// callAtLogLevels calls the tool where it must be silent, for the monitor to judge, and then where it must log.
func callAtLogLevels(ctx context.Context, t *Target, play *script.Play, _ gjson.Result) error {
	f := t.fixtures[forLogging]
	quiet := f
	if f.isOfficial() && t.Tool(quickLogger) != nil {
		quiet = plainCall(quickLogger)
	}
	levels := []string{"emergency"}
	if spec.Stateless.Has(play.Revision) {
		levels = append(levels, "")
	}
	for _, level := range levels {
		if _, err := callAtLevel(ctx, play, quiet, level); err != nil {
			return err
		}
	}
	w := watch(play)
	reply, err := callAtLevel(ctx, w.play, f, "debug")
	if err != nil {
		return err
	}
	return w.judgeReports(ctx, ruleOf(play, fixtureLogging), f, reply, "log messages", isMethod("notifications/message"))
}

func callAtLevel(ctx context.Context, play *script.Play, f Fixture, level string) (*script.Reply, error) {
	meta := members{}
	if spec.Handshake.Has(play.Revision) {
		reply, err := play.Call(ctx, "logging/setLevel", members{"level": level})
		if err == nil && !reply.Result.Exists() {
			err = untestable("the log level could not be set: " + reply.Observed())
		}
		if err != nil {
			return reply, err
		}
	} else if level != "" {
		meta[spec.MetaLogLevel] = level
	}
	return play.Follow(ctx, f.request(meta))
}

// judgeReports holds a call to the notifications that its purpose promises.
func (w *witness) judgeReports(ctx context.Context, reports rule, f Fixture, reply *script.Reply, what string, match func(*wire.Event) bool) error {
	reports = reports.about(f.Name)
	if !succeeded(reply) {
		reports.judge(false, "the call to succeed", reply)
		return nil
	}
	want := 1
	if f.isOfficial() && f.Name != quickLogger {
		want = officialReports
	}
	if w.hearsUnasked() {
		enough := func(*wire.Event) bool { return w.count(match) >= want }
		if _, err := w.awaitWithin(ctx, stragglerWait, enough); err != nil {
			return err
		}
	}
	if got := w.count(match); got < want {
		reports.violate(fmt.Sprintf("want %d or more %s from %s, got %d", want, what, f.Name, got), "", reply)
	} else {
		reports.pass("")
	}
	return nil
}
