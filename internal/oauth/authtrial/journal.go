package authtrial

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-conform/mcp-conform/internal/oauth"
	"github.com/mcp-conform/mcp-conform/internal/oauth/mockauth"
	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

// journal is what a client did in one case.
type journal []mockauth.Step

// deeds words the steps that an expectation may name, to follow "did" or "did not".
var deeds = map[mockauth.Kind]string{
	mockauth.ResourceMetadata: "fetch the protected resource metadata",
	mockauth.ServerMetadata:   "fetch the authorization server's metadata",
	mockauth.Registration:     "register",
	mockauth.Authorization:    "ask for authorization",
	mockauth.Token:            "get a token",
	mockauth.Access:           "repeat the request with a token that works",
	mockauth.Forbidden:        "make a request that needs another scope",
	mockauth.Expired:          "make a second request",
	mockauth.Moved:            "make a second request",
}

func (j journal) index(kinds ...mockauth.Kind) int {
	return slices.IndexFunc(j, func(step mockauth.Step) bool { return slices.Contains(kinds, step.Kind) })
}

func (j journal) has(kinds ...mockauth.Kind) bool { return j.index(kinds...) >= 0 }

// attempted reports whether the client went beyond MCP requests and reading the resource metadata.
func (j journal) attempted() bool {
	return j.has(mockauth.Miss, mockauth.Refused, mockauth.ServerMetadata, mockauth.Registration, mockauth.Authorization, mockauth.Token)
}

func (j journal) judge(c *Case, ledger *verdict.Ledger) {
	for _, expectation := range c.Expect {
		if len(j) == 0 {
			ledger.Untested(expectation.Check, verdict.Gap{Why: "the client did not connect in the scenario " + c.Announce})
		} else {
			j.meet(c, expectation, ledger)
		}
	}
}

func (j journal) meet(c *Case, e Expectation, ledger *verdict.Ledger) {
	if e.After != "" {
		start := j.index(e.After)
		if start < 0 {
			ledger.Untested(e.Check, verdict.Gap{Why: "the client did not " + deeds[e.After]})
			return
		}
		j = j[start:]
	}
	violate := func(what string, steps ...mockauth.Step) {
		finding := verdict.Finding{Message: fmt.Sprintf("%s: the client %s", c.Name, what), Source: c.source}
		for _, step := range steps {
			finding.Evidence = append(finding.Evidence, brief(step, len(steps) > 2)...)
		}
		ledger.Violate(e.Check, finding)
	}
	switch forbidden := j.index(e.Never...); {
	case forbidden >= 0:
		violate("went on to "+deeds[j[forbidden].Kind], j[0], j[forbidden])
	case e.Reach == "" || j.has(e.Reach):
		ledger.Pass(e.Check, "")
	case e.OnlyWith != nil && !j.has(e.OnlyWith...), c.Opening && !j.attempted():
		ledger.Untested(e.Check, verdict.Gap{Why: cmp.Or(e.Otherwise, "the client stopped, and did not "+deeds[e.Reach])})
	case j.has(mockauth.Miss):
		missed := j[j.index(mockauth.Miss)].Evidence[0].HTTP
		violate(fmt.Sprintf("sent %s %s, which is not there, and did not %s", missed.Method, oauth.Parse(missed.URL).Path, deeds[e.Reach]), j...)
	default:
		violate("did not "+deeds[e.Reach], j...)
	}
}

// brief returns a step's evidence, without bodies if it is one of many.
func brief(step mockauth.Step, ofMany bool) []*wire.Event {
	return slices.DeleteFunc(slices.Clone(step.Evidence), func(event *wire.Event) bool { return ofMany && event.Kind == wire.Body })
}
