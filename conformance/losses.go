package conformance

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mcp-conform/mcp-conform/internal/script"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

const (
	// A method is given up once so many scenarios have had no answer to it, and so many of them failed, while none had one.
	mostStuck, mostFailed = 3, 2
	// mostFailedOpenings is how many new connections in a row may go unanswered before the server is given up.
	mostFailedOpenings = 2
)

var (
	unansweredGap = verdict.Gap{Why: "blocked by " + script.RequestAnswered, BlockedBy: script.RequestAnswered}
	errGivenUp    = &script.Untestable{Gap: unansweredGap}
)

// losses tells a method that is never answered, or a server that has stopped, from the many
// scenarios that it fails. Either is then one finding, and costs no more waits.
type losses struct {
	unheeded atomic.Bool

	mutex    sync.Mutex
	answered map[string]bool
	givenUp  map[string]bool
	held     []*attempt
	// asking lists the attempts that have asked for each method while it had no answer.
	asking map[string][]*attempt
	// failedOpenings counts the latest connections that got no answer, and outage is the error of the last.
	failedOpenings int
	outage         *script.Unanswered
}

// attempt is one playing of a scenario.
type attempt struct {
	ledger verdict.Ledger
	// asked lists the methods that it asked for, the latest last.
	asked  []string
	cancel context.CancelFunc
	// lost says that it ended in a timeout or a disconnection.
	lost bool
	// stuckOn is the latest method that it asked for and that nobody has had an answer to.
	stuckOn string
}

func (a *attempt) isClean() bool { return len(a.ledger.Violated()) == 0 }

func newLosses() *losses {
	return &losses{answered: map[string]bool{}, givenUp: map[string]bool{}, asking: map[string][]*attempt{}}
}

func (l *losses) noteAnswer(method string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.answered[method] = true
}

// giveUp stops the asking for a method whose finding has been made elsewhere.
func (l *losses) giveUp(method string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.givenUp[method] = true
}

// ask notes an attempt's request, or refuses it.
func (l *losses) ask(a *attempt, method string) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if spec.IsMethod(method) {
		a.asked = append(slices.DeleteFunc(a.asked, func(earlier string) bool { return earlier == method }), method)
	}
	if l.givenUp[method] {
		return errGivenUp
	}
	if !l.answered[method] {
		l.asking[method] = append(l.asking[method], a)
	}
	return nil
}

// hold keeps an attempt until settle can tell whose findings it has.
func (l *losses) hold(a *attempt) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.held = append(l.held, a)
	for _, method := range a.asked {
		if !l.answered[method] || l.givenUp[method] {
			a.stuckOn = method
		}
	}
	if a.stuckOn == "" {
		return
	}
	stuck := slices.DeleteFunc(slices.Clone(l.held), func(other *attempt) bool { return other.stuckOn != a.stuckOn })
	if len(stuck) >= mostStuck && len(slices.DeleteFunc(stuck, (*attempt).isClean)) >= mostFailed {
		l.givenUp[a.stuckOn] = true
		for _, waiting := range l.asking[a.stuckOn] {
			waiting.cancel()
		}
	}
}

// noteOpening learns from a new connection: unanswered is nil if the server answered on it.
func (l *losses) noteOpening(unanswered *script.Unanswered) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	switch {
	case l.failedOpenings >= mostFailedOpenings:
	case unanswered == nil:
		l.failedOpenings, l.outage = 0, nil
	default:
		l.failedOpenings, l.outage = l.failedOpenings+1, unanswered
	}
}

func (l *losses) isDown() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.failedOpenings >= mostFailedOpenings
}

// settle records the attempts' verdicts, once none is being played.
func (r *serverRun) settle(ctx context.Context) {
	losses := r.losses
	// Over HTTP, every connection leads to one process, which any of them may have stopped.
	if losses.outage != nil || r.transport != wire.Stdio && slices.ContainsFunc(losses.held, func(a *attempt) bool { return a.lost }) {
		if l, err := r.connect(ctx, r.pool, nil); err == nil {
			l.close(ctx)
		}
	}
	if losses.outage != nil {
		finding := losses.outage.Finding()
		finding.Message = "the server stopped answering during the run. A new connection got " + finding.Message
		r.ledger.Violate(script.RequestAnswered, finding)
	}
	for _, a := range losses.held {
		switch {
		case losses.outage != nil && (a.lost || a.stuckOn != ""):
			a.ledger.Withdraw(unansweredGap)
		case losses.givenUp[a.stuckOn]:
			if first := a.ledger.Withdraw(unansweredGap); first != nil {
				r.ledger.Violate(script.RequestAnswered, verdict.Finding{
					Message: "no request for " + a.stuckOn + " got an answer. For one: " + first.Message,
					Subject: a.stuckOn, Observed: "no answer", Evidence: first.Evidence,
				})
			}
		}
		r.ledger.Merge(&a.ledger)
	}
}
