package trials

import (
	"slices"

	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

// ruling is a check's verdict on one visit. The zero ruling says nothing, which leaves the check to the catalogue's reason.
type ruling struct {
	kept   bool
	breach *verdict.Finding
	// unclear says why the visit shows neither.
	unclear string
}

func breach(message string, evidence ...*wire.Event) ruling {
	return ruling{breach: &verdict.Finding{Message: message, Evidence: evidence}}
}

// hearing is what a judge is given.
type hearing struct {
	visit, plain *visit
	// all is the visit's transcript, rest its part from the provocation on, and usual the plain visit's.
	all, rest, usual transcript
	ending           *Ending
}

// judgeAll gives the verdicts, once every visit is over.
func (x *examination) judgeAll(chosen []*Trial) {
	merged := map[*visit]bool{x.plain: true}
	x.ledger.Merge(&x.plain.ledger)
	// broken holds, by the name of each trial that has a finding, the requirement that it broke.
	broken := map[string]string{}
	for _, t := range chosen {
		v := x.heard[t]
		if gap := x.obstacle(t, v, broken); gap != nil {
			x.leaveUntested(t, *gap)
			continue
		}
		for _, c := range t.Checks {
			if x.rule(t, c, v) {
				broken[t.Name] = c.ID
			}
		}
		// What a client sends once it has lost the thread is not a second fault.
		if !merged[v] && (broken[t.Name] == "" || v.shortfall(x.plain) == "") {
			merged[v] = true
			x.ledger.Merge(&v.ledger)
		}
	}
}

// obstacle says why a visit cannot be held against the client, or returns nil.
func (x *examination) obstacle(t *Trial, v *visit, broken map[string]string) *verdict.Gap {
	if seen, _ := v.snapshot(); len(seen) == 0 {
		return &verdict.Gap{Why: "the client did not connect in the scenario " + t.announced()}
	}
	for _, name := range t.Needs {
		if id := broken[name]; id != "" && v.shortfall(x.plain) != "" {
			return &verdict.Gap{Why: "blocked by " + id, BlockedBy: id}
		}
	}
	return nil
}

func (x *examination) leaveUntested(t *Trial, gap verdict.Gap) {
	if own := t.Script.Scenario; own != nil && own.Own && slices.Contains(own.Judges, own.ID) {
		x.ledger.Expect(own.ID, own.Name)
	}
	for _, id := range t.Judges() {
		x.ledger.Untested(id, gap)
	}
}

// rule records a check's verdict, and reports whether it is a finding.
func (x *examination) rule(t *Trial, c *check, v *visit) bool {
	r := c.weigh(v, x.plain)
	if control := x.controls[c]; r.breach != nil && !c.Control.IsNull() && (control == nil || !c.weigh(control, x.plain).kept) {
		return false
	}
	switch {
	case r.breach != nil:
		_, ending := v.snapshot()
		if t != plain() {
			r.breach.Subject, r.breach.Message = t.Name, "after "+t.Name+", "+r.breach.Message
		}
		if !ending.clean() {
			r.breach.Evidence = append(r.breach.Evidence, ending.lastWords()...)
		}
		r.breach.Source = t.source
		x.ledger.Violate(c.ID, *r.breach)
	case r.kept:
		x.ledger.Pass(c.ID, "")
	case r.unclear != "":
		x.ledger.Untested(c.ID, verdict.Gap{Why: r.unclear})
	}
	return r.breach != nil
}

func (c *check) weigh(v, plain *visit) ruling {
	h := hearing{visit: v, plain: plain}
	h.all, h.ending = v.snapshot()
	h.usual, _ = plain.snapshot()
	if h.rest = h.all.from(c.Given.holds); h.rest == nil || c.If.Pattern != nil && !h.usual.has(c.If.holds) {
		return ruling{}
	}
	switch {
	case c.Judge != "":
		return judges[c.Judge](h)
	case c.Then == nil && c.Never.Pattern == nil:
		return carriesOn(h)
	}
	return c.follow(h)
}

// follow holds what the client did from the provocation on to Then and Never.
func (c *check) follow(h hearing) ruling {
	provocation, done := h.rest[0].event, h.rest.where((*entry).fromClient)
	if c.Never.Pattern != nil {
		if found := done.from(c.Never.holds); found != nil {
			return breach(c.Message, slices.Compact([]*wire.Event{provocation, found[0].event})...)
		}
	}
	for _, next := range c.Then {
		if done = done.from(next.holds); done == nil {
			return breach(c.Message+": "+h.ending.String(), provocation)
		}
		done = done[1:]
	}
	return ruling{kept: true}
}

// carriesOn wants the client to do all that it does with the plain mock.
func carriesOn(h hearing) ruling {
	if len(h.usual) == 0 {
		return ruling{unclear: "the client did not connect to the plain mock"}
	}
	if shortfall := h.visit.shortfall(h.plain); shortfall != "" {
		return breach(shortfall, h.all.lastFrames()...)
	}
	if !h.rest.from(isAnswer).has(isStep) {
		return ruling{unclear: "the client sent nothing afterwards that would show what it understood"}
	}
	return ruling{kept: true}
}
