package wire

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"sync/atomic"
	"time"
)

const (
	// excerptBytes is how much is kept of a frame that went past a limit.
	excerptBytes = 4 << 10
	blockBytes   = 256 << 10
	largeBytes   = 512 << 10
	// stallTime is how long a large frame may take over largeBytes more before it has stalled.
	stallTime = time.Second
)

// large lets one large frame be gathered at a time, so that endless lines on many connections cost
// the memory of one. It is polled, as a channel shared by the whole process would stop the clock of testing/synctest.
var large struct {
	taken atomic.Bool
	// gathered counts the bytes of all that had the turn, and crowd holds those of the frames that went ahead without it.
	gathered, crowd atomic.Int64
}

// awaitLargeTurn waits for the turn for as long as the frame that has it is making headway.
func awaitLargeTurn() bool {
	for began, since, mark := time.Now(), time.Now(), large.gathered.Load(); !large.taken.CompareAndSwap(false, true); time.Sleep(time.Millisecond) {
		if now := large.gathered.Load(); now >= mark+largeBytes {
			since, mark = time.Now(), now
		}
		if time.Since(since) > stallTime || time.Since(began) > MaxFrameTime {
			return false
		}
	}
	return true
}

// gatherer collects one frame within the limits. It keeps blocks, as a growing slice would
// leave several times the frame's size as garbage.
type gatherer struct {
	blocks  [][]byte
	size    int
	began   time.Time
	hasTurn bool
	// inCrowd is its share of large.crowd.
	inCrowd int64
}

// add copies a piece.
func (g *gatherer) add(piece []byte) error {
	if g.size+len(piece) > MaxFrameBytes {
		return ErrFrameTooLarge
	}
	if g.size+len(piece) >= largeBytes && !g.makeRoom(int64(len(piece))) {
		return ErrCrowded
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

// makeRoom reports whether a large frame may grow.
func (g *gatherer) makeRoom(size int64) bool {
	isFull := large.crowd.Load()+size > MaxCrowdBytes
	if !g.hasTurn && (g.size < largeBytes || isFull) {
		g.hasTurn = awaitLargeTurn()
	}
	if g.hasTurn {
		large.gathered.Add(size)
		return true
	}
	g.inCrowd += size
	return large.crowd.Add(size) <= MaxCrowdBytes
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

// finish returns what was gathered, or only its start if a limit or a failure cut it off, and then err.
func (g *gatherer) finish(err error) ([]byte, error) {
	if g.hasTurn {
		defer large.taken.Store(false)
	}
	if g.inCrowd > 0 {
		defer large.crowd.Add(-g.inCrowd)
	}
	switch {
	case len(g.blocks) == 0:
		return nil, err
	case err != nil && (IsLimit(err) || g.size >= largeBytes && !errors.Is(err, io.EOF)):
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
			frame := &Event{}
			frame.Raw, err = body.finish(body.add(buffer[:n]))
			err = cmp.Or(err, frame.cutOffMisshapen())
			return frame.Raw, err
		case err != nil:
			return body.finish(err)
		case n > 0:
			if err := body.addPart(buffer[:n]); err != nil {
				return body.finish(err)
			}
		}
	}
}
