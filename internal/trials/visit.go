package trials

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

const (
	// mostEntries ends the visit of a client that is in a loop.
	mostEntries = 5000
	// mostRepeats is how often one request counts as a sign of life. A client that polls is otherwise never done.
	mostRepeats = 8
	// patience is how long a client may be quiet before the starts that depend on it go ahead.
	patience = time.Second
	// slack lets a script's wait run out before the visit does.
	slack = 100 * time.Millisecond
)

// errStopped is the ending of a client that was still running.
var errStopped = errors.New("did nothing more, and was stopped")

// visit is one start of the client.
type visit struct {
	// ledger takes the verdicts that need no comparison with another visit.
	ledger verdict.Ledger
	// contact is closed when the client first connects, settled when it has been quiet for a while or has ended, and done after it has ended.
	contact, settled, done chan struct{}
	connect, settle        func()
	stirred                chan struct{}
	stop                   context.CancelFunc
	// timeout is how long the client may do nothing new.
	timeout time.Duration

	mutex   sync.Mutex
	entries transcript
	repeats map[string]int
	ending  *Ending
	// overrun is the event with which the client went past a limit.
	overrun *wire.Event
}

func newVisit(stop context.CancelFunc, timeout time.Duration) *visit {
	v := &visit{
		contact: make(chan struct{}), settled: make(chan struct{}), done: make(chan struct{}),
		stirred: make(chan struct{}, 1), stop: stop, timeout: timeout, repeats: map[string]int{},
	}
	v.connect, v.settle = sync.OnceFunc(func() { close(v.contact) }), sync.OnceFunc(func() { close(v.settled) })
	return v
}

// record is a wire.Tap.
func (v *visit) record(event *wire.Event) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.ending != nil {
		return
	}
	if len(v.entries) >= mostEntries || wire.IsLimit(event.Err) {
		v.overrun = cmp.Or(v.overrun, event)
		v.stop()
		return
	}
	added := entriesOf(event)
	if event.Kind == wire.Frame && len(added) == 0 {
		added = transcript{{event: event, message: &wire.Message{}}}
	}
	for _, e := range added {
		v.entries = append(v.entries, e)
		if e.fromClient() && e.message.Method != "ping" && event.Kind != wire.End {
			key := e.message.Method + e.message.Params.Get("name").Str + e.view.Get("http").Str
			if v.repeats[key]++; v.repeats[key] <= mostRepeats {
				v.stir()
			}
		}
	}
}

// pastLimit returns the finding for a client that went past a limit, or nil.
func (v *visit) pastLimit() *verdict.Finding {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.overrun == nil {
		return nil
	}
	cause := cmp.Or(v.overrun.Err, fmt.Errorf("a flood went past the limit of %d messages", mostEntries))
	return &verdict.Finding{Message: cause.Error(), Evidence: []*wire.Event{v.overrun}}
}

func (v *visit) stir() {
	v.connect()
	select {
	case v.stirred <- struct{}{}:
	default:
	}
}

// supervise stops a client that takes too long to connect, or then to do anything new. It returns when ctx ends.
func (v *visit) supervise(ctx context.Context, startTimeout time.Duration) {
	limit := time.NewTimer(startTimeout)
	defer limit.Stop()
	var quiet <-chan time.Time
	for {
		select {
		case <-v.stirred:
			limit.Reset(v.timeout + slack)
			quiet = time.After(patience)
		case <-quiet:
			v.settle()
		case <-limit.C:
			v.stop()
		case <-ctx.Done():
			return
		}
	}
}

func (v *visit) end(ending Ending) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.ending = cmp.Or(v.ending, &ending)
}

// snapshot returns what has happened so far. The ending is nil while the client runs.
func (v *visit) snapshot() (transcript, *Ending) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	return slices.Clip(v.entries), v.ending
}

func (e *Ending) clean() bool { return e != nil && e.Err == nil }

func (e *Ending) stopped() bool { return e == nil || errors.Is(e.Err, errStopped) }

func (e *Ending) String() string {
	switch {
	case e.stopped():
		return "it " + errStopped.Error()
	case e.Err == nil:
		return "it exited"
	}
	return e.Err.Error()
}

// lines returns the end of the client's output, as events.
func (e *Ending) lines() (events []*wire.Event) {
	for line := range strings.Lines(strings.TrimSpace(e.Output)) {
		events = append(events, &wire.Event{Kind: wire.Stderr, From: result.Client, At: time.Now(), Raw: []byte(strings.TrimRight(line, "\r\n"))})
	}
	return events
}

var complaint = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(error|exception|panic|failed)\b[^(]*:`) })

// lastWords returns the last lines that name an error, since a stack trace often follows them, or else the last lines.
func (e *Ending) lastWords() []*wire.Event {
	const most = 2
	lines := e.lines()
	if named := slices.DeleteFunc(slices.Clone(lines), func(line *wire.Event) bool { return !complaint().Match(line.Raw) }); len(named) > 0 {
		lines = named
	}
	return lines[max(0, len(lines)-most):]
}

// mayRefuse reports whether a client that ended without connecting may have refused a scenario. One that
// printed something, and nothing of scenarios, has crashed, and would again under any other name.
func (e *Ending) mayRefuse(scenario string) bool {
	if e.stopped() {
		return false
	}
	output := strings.ToLower(strings.TrimSpace(e.Output))
	return output == "" || strings.Contains(output, "scenario") || strings.Contains(output, scenario)
}

// shortfall says how the client did worse in this visit than in the plain one, or returns "".
func (v *visit) shortfall(plain *visit) string {
	usual, usualEnding := plain.snapshot()
	seen, ending := v.snapshot()
	for _, step := range usual.where(isStep) {
		if !seen.has(asking(step.message.Method)) {
			return fmt.Sprintf("the client did not go on to %s: %s", step.message.Method, ending)
		}
	}
	// One that has said goodbye waits for nothing of ours, and may only be slow to exit.
	if usualEnding.clean() && !ending.clean() && (!ending.stopped() || !seen.has(isFarewell)) {
		return fmt.Sprintf("the client did not finish as usual: %s", ending)
	}
	return ""
}
