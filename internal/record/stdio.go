package record

import (
	"context"
	"io"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/process"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

// Stdio starts a server, and relays between it and a client's streams until it ends, or ctx does.
// The error is a *process.StartError, or a *process.ExitError if the server failed by itself.
// A read of input that is blocked then is left so, since a process's own stdin cannot be interrupted.
func (r *Recorder) Stdio(ctx context.Context, command process.Command, input io.Reader, output, log io.Writer) error {
	server, err := command.Start(r.Redacting(log))
	if err != nil {
		return err
	}
	defer server.Stdout.Close()
	go func() {
		r.relayFrames(result.Client, input, server.Stdin)
		r.tap(result.Client, &wire.Event{Kind: wire.Closed})
		server.Stdin.Close()
	}()
	relayed := make(chan struct{})
	go func() {
		defer close(relayed)
		r.relayFrames(result.Server, server.Stdout, output)
	}()
	select {
	case <-relayed:
	case <-ctx.Done():
		r.tap(result.Client, &wire.Event{Kind: wire.Closed})
	}
	server.Stop(process.Grace)
	if ctx.Err() != nil {
		// The host may have stopped reading, and it is waiting for us to end.
		return nil
	}
	err = server.Wait()
	if r.tap(result.Server, &wire.Event{Kind: wire.Closed, Err: err}); wire.IsStopped(err) {
		return nil
	}
	return err
}

// relayFrames returns when either end has gone.
func (r *Recorder) relayFrames(side result.Role, from io.Reader, to io.Writer) {
	source := &relay{from: from, to: to}
	_ = source.pump(wire.NewFrameReader(source).Next, func(event *wire.Event) { r.tap(side, event) })
}

// Redacting returns a writer for a server's log, which hides the secrets that are known in each write.
func (r *Recorder) Redacting(log io.Writer) io.Writer { return redacting{r, log} }

type redacting struct {
	*Recorder
	log io.Writer
}

func (w redacting) Write(data []byte) (int, error) {
	_, err := io.WriteString(w.log, w.redactor.Text(string(data)))
	return len(data), err
}
