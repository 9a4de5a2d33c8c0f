package trials

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"sync"
	"time"

	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

// longestStart is how long a client that has not connected keeps its core. One that takes longer is probably waiting.
const longestStart = 3 * time.Second

// Client is the program under test.
type Client interface {
	// Serve puts a handler where the client can reach it, until stop is called.
	Serve(ctx context.Context, handler http.Handler) (origin string, stop func(), err error)
	// Run starts the client, and returns once it has exited, or has been stopped because ctx ended.
	// The error says that it could not be started.
	Run(ctx context.Context, invitation Invitation) (Ending, error)
}

// Invitation is what a client is started with.
type Invitation struct {
	Scenario string
	Context  json.RawMessage
	Revision spec.Revision
	// URL is empty on stdio, where Stdio serves each server process that the client starts.
	URL   string
	Stdio func(stdin io.Reader, stdout, stderr io.Writer) error
}

// Ending is how a client ended. Err is nil if it exited with success.
type Ending struct {
	Err error
	// Output is the last that it printed.
	Output string
}

// Stage is what all the examinations of one client share.
type Stage struct {
	Client                Client
	Timeout, StartTimeout time.Duration
	// Jobs bounds the clients that run at once. By default only those that are starting count, one to a core.
	Jobs int
	// Trace returns the tap for one more visit, and Progress counts visits that are over and visits that are planned.
	Trace    func(label string) wire.Tap
	Progress func(played, planned int)

	setup  sync.Once
	places chan struct{}
}

// admit runs the client once it has a place, and records how it ended.
func (s *Stage) admit(ctx context.Context, v *visit, invitation Invitation, trace wire.Tap) error {
	s.setup.Do(func() {
		if s.places = make(chan struct{}, s.Jobs); s.Jobs == 0 {
			s.places = make(chan struct{}, max(2, runtime.GOMAXPROCS(0)))
		}
	})
	s.Progress(0, 1)
	defer s.Progress(1, 0)
	select {
	case s.places <- struct{}{}:
	case <-ctx.Done():
		v.end(Ending{Err: errStopped})
		return nil
	}
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer v.stop()
	helpers.Go(func() { v.supervise(ctx, s.StartTimeout) })
	ran := make(chan struct{})
	defer close(ran)
	helpers.Go(func() { s.vacate(v, ran) })
	// What the mock sees while we stop the client is not the client's doing.
	defer context.AfterFunc(ctx, func() { v.end(Ending{Err: errStopped}) })()
	ending, err := s.Client.Run(ctx, invitation)
	if ctx.Err() != nil {
		ending.Err = errStopped
	}
	v.mutex.Lock()
	v.ending = &ending
	v.mutex.Unlock()
	for _, line := range ending.lines() {
		trace(line)
	}
	return err
}

func (s *Stage) vacate(v *visit, ran <-chan struct{}) {
	defer func() { <-s.places }()
	if s.Jobs > 0 {
		<-ran
		return
	}
	select {
	case <-v.contact:
	case <-time.After(longestStart):
	case <-ran:
	}
}

// Absent is the error for a client that connected in no trial.
type Absent struct{ Ending Ending }

func (e *Absent) Error() string {
	if e.Ending.stopped() {
		return "the client did not connect within the start timeout"
	}
	return fmt.Sprintf("the client did not connect: %s", &e.Ending)
}
