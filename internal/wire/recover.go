package wire

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/tidwall/gjson"
)

func opensJSON(text []byte) bool {
	text = bytes.TrimSpace(text)
	return len(text) > 0 && (text[0] == '{' || text[0] == '[')
}

// isMessage reports whether text is a JSON object that calls itself JSON-RPC.
func isMessage(text []byte) bool {
	return json.Valid(text) && gjson.GetBytes(text, "jsonrpc").Exists()
}

// anyJSON takes any value, and keeps nothing.
type anyJSON struct{}

func (*anyJSON) UnmarshalJSON([]byte) error { return nil }

// valueLength returns the length of the JSON value at the start of source, or 0 if there is none.
// It stops reading at the value's last byte or at the first wrong one.
func valueLength(source io.Reader) int {
	decoder := json.NewDecoder(source)
	if decoder.Decode(&anyJSON{}) != nil {
		return 0
	}
	return int(decoder.InputOffset())
}

// readSpread reads lines for as long as they may be the rest of the value that first begins.
func (r *FrameReader) readSpread(first []byte) {
	lines := &spread{frames: r, text: append(first, '\n')}
	length := valueLength(lines)
	text := lines.text[:len(lines.text)-1]
	switch {
	case lines.tooLarge:
		r.err, r.held, r.hasHeld = ErrSpreadTooLarge, nil, false
		r.emit(excerpt(text), r.err)
	case lines.lastLine == 0:
		r.separate(text, nil)
	case length > 0:
		r.emit(text[:length], ErrMultiline)
		if !isBlank(text[length:]) {
			r.putBack(text[length:])
		}
	case lines.ended:
		r.emit(text, nil)
	default:
		// The line that broke the value may begin another.
		r.emit(text[:lines.lastLine-1:lines.lastLine-1], nil)
		r.putBack(text[lines.lastLine:])
	}
}

// spread feeds lines to a JSON decoder, and keeps them.
type spread struct {
	frames *FrameReader
	text   []byte
	// fed and lastLine are offsets in text.
	fed, lastLine   int
	ended, tooLarge bool
}

func (s *spread) Read(buffer []byte) (int, error) {
	if s.fed == len(s.text) && !s.extend() {
		s.ended = true
		return 0, io.EOF
	}
	n := copy(buffer, s.text[s.fed:])
	s.fed += n
	return n, nil
}

func (s *spread) extend() bool {
	line, ok := s.frames.line()
	switch {
	case !ok:
		return false
	case s.beginsAnother(line), IsLimit(s.frames.err):
		s.frames.putBack(line)
		return false
	case len(s.text)+len(line) > MaxSpreadBytes:
		s.tooLarge = true
		return false
	}
	s.lastLine = len(s.text)
	s.text = append(append(s.text, line...), '\n')
	return true
}

// beginsAnother tells the next frame from a nested object, which a pretty-printer would indent.
func (s *spread) beginsAnother(line []byte) bool {
	return bytes.HasPrefix(line, []byte("{")) && (s.lastLine == 0 || isMessage(line))
}

// separate emits the messages in a line, and the text around them, as frames of their own.
// The last has lastErr.
func (r *FrameReader) separate(line []byte, lastErr error) {
	const maxPieces = 1000
	for {
		start, end := findMessage(line)
		if start == end || len(r.ready) >= maxPieces {
			r.emit(line, lastErr)
			return
		}
		if before := line[:start:start]; json.Valid(before) {
			r.emit(before, ErrUnterminated)
		} else if !isBlank(before) {
			r.emit(before, nil)
		}
		if isBlank(line[end:]) {
			r.emit(line[start:], lastErr)
			return
		}
		r.emit(line[start:end:end], ErrUnterminated)
		line = line[end:]
	}
}

// findMessage returns the bounds of the first message in a line. One that follows a colon is
// passed over: it is a member of a broken frame, or a log's copy, as in "received: {...}".
func findMessage(line []byte) (start, end int) {
	const attempts = 16
	for range attempts {
		brace := bytes.IndexByte(line[start:], '{')
		if brace < 0 {
			break
		}
		start += brace
		end = start + valueLength(io.LimitReader(bytes.NewReader(line[start:]), MaxSpreadBytes))
		if isMessage(line[start:end]) && !bytes.HasSuffix(bytes.TrimSpace(line[:start]), []byte(":")) {
			return start, end
		}
		start = max(end, start+1)
	}
	return 0, 0
}
