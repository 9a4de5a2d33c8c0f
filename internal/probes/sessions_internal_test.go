package probes

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestGuessableSessionIDs(t *testing.T) {
	for _, ids := range []struct {
		kind, first, second string
		guessable           bool
	}{
		{"a counter", "1", "2", true},
		{"a padded counter", "session-000000000041", "session-000000000042", true},
		{"the clock", "1798881812345678", "1798881812349921", true},
		{"a constant", "b3f1c2d4e5a6978812345678", "b3f1c2d4e5a6978812345678", true},
		{"a random UUID", "9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d", "1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed", false},
		{"random text after a prefix", "mcp-session-V5EK3F7MCDNQTGBZ", "mcp-session-LF7PEVCYEPQ2WX4A", false},
	} {
		NewWithT(t).Expect(isGuessable(ids.first, ids.second)).To(Equal(ids.guessable), ids.kind)
	}
}
