package wire

import (
	"bytes"
	"errors"
	"io"
	"sync/atomic"
	"time"
)

const (
	// excerptBytes is how much is kept of a frame that went past a limit.
	excerptBytes = 4 << 10
	blockBytes   = 256 << 10
	largeBytes   = 2 << 20
	largeWait    = 2 * time.Second
)

// largeTurn lets one large frame be gathered at a time, so that endless lines on many
// connections cost the memory of one. A turn that stalls holds the others up for largeWait at most.
// It is polled, as a channel shared by the whole process would stop the clock of testing/synctest.
var largeTurn atomic.Bool

func awaitLargeTurn() bool {
	for began := time.Now(); time.Since(began) < largeWait; time.Sleep(time.Millisecond) {
		if largeTurn.CompareAndSwap(false, true) {
			return true
		}
	}
	return false
}

// gatherer collects one frame within the limits. It keeps blocks, as a growing slice would
// leave several times the frame's size as garbage.
type gatherer struct {
	blocks  [][]byte
	size    int
	began   time.Time
	hasTurn bool
}

// add copies a piece.
func (g *gatherer) add(piece []byte) error {
	if g.size+len(piece) > MaxFrameBytes {
		return ErrFrameTooLarge
	}
	if g.size < largeBytes && g.size+len(piece) >= largeBytes {
		g.hasTurn = awaitLargeTurn()
	}
	g.size += len(piece)
	switch last := len(g.blocks) - 1; {
	case last < 0:
		g.blocks = append(g.blocks, bytes.Clone(piece))
	case len(g.blocks[last])+len(piece) <= blockBytes:
		g.blocks[last] = append(g.blocks[last], piece...)
	default:
		g.blocks = append(g.blocks, append(make([]byte, 0, blockBytes), piece...))
	}
	return nil
}

// addPart is add for a piece that does not complete the frame.
func (g *gatherer) addPart(piece []byte) error {
	if err := g.add(piece); err != nil {
		return err
	}
	if g.began.IsZero() {
		g.began = time.Now()
	}
	if spent := time.Since(g.began); spent > MaxFrameTime && float64(g.size) < spent.Seconds()*MinFrameRate {
		return ErrFrameTooSlow
	}
	return nil
}

// finish returns what was gathered, or only its start if err is a limit, and then err.
func (g *gatherer) finish(err error) ([]byte, error) {
	if g.hasTurn {
		defer largeTurn.Store(false)
	}
	switch {
	case len(g.blocks) == 0:
		return nil, err
	case err != nil && IsLimit(err):
		return excerpt(g.blocks[0]), err
	case len(g.blocks) == 1:
		return g.blocks[0], err
	}
	return bytes.Join(g.blocks, nil), err
}

func excerpt(frame []byte) []byte { return bytes.Clone(frame[:min(len(frame), excerptBytes)]) }

// ReadBody reads to the end, within the limits on a frame. Past one, it returns an excerpt and a LimitError.
func ReadBody(reader io.Reader) ([]byte, error) {
	var body gatherer
	buffer := make([]byte, 4<<10)
	for {
		n, err := reader.Read(buffer)
		switch {
		case errors.Is(err, io.EOF):
			return body.finish(body.add(buffer[:n]))
		case err != nil:
			return body.finish(err)
		case n > 0:
			if err := body.addPart(buffer[:n]); err != nil {
				return body.finish(err)
			}
		}
	}
}
