package wire

import "io"

// LogWriter returns a writer that taps each line as a Stderr event, within the limits on those.
func LogWriter(tap Tap) io.Writer { return &stderrLines{events: &tapper{tap: tap}} }
