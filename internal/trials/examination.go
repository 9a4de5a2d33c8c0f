package trials

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/oauth/authtrial"
	"github.com/mcp-conform/mcp-conform/internal/script"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/wire"
)

// Plan says how to examine a client in one revision.
type Plan struct {
	// Revision is the one to test. If it is Negotiable, the client may choose any other of the handshake era.
	Revision             spec.Revision
	Negotiable, Demanded bool
	Transport            wire.Transport
	// Wanted picks the checks of the suite. Without it, only Own are played.
	Wanted func(id string) bool
	Own    []*script.Scenario
	// Official, if set, limits the suite to the counterparts of these scenarios of the official suite.
	Official []string
}

// Outcome is what an examination found.
type Outcome struct {
	// Revision is the one that the client used, unless Unspoken says why it used none.
	Revision spec.Revision
	Unspoken string
	// Absent is set if that is because it never connected.
	Absent  *Absent
	Ledger  *verdict.Ledger
	Surface result.Surface
	Notes   []string
}

// examination is one Plan being carried out.
type examination struct {
	*Stage
	Plan
	visits *errgroup.Group
	// offered are the revisions that the mock speaks. With revision and surface, they change only between stages.
	offered  spec.Range
	revision spec.Revision
	surface  result.Surface
	plain    *visit
	ledger   verdict.Ledger

	mutex sync.Mutex
	// heard holds the visit by which each trial is judged, and controls those that its checks asked for.
	heard    map[*Trial]*visit
	controls map[*check]*visit
}

// Examine plays the trials. The error says that the client or a mock could not be started, or that ctx ended.
func (s *Stage) Examine(ctx context.Context, plan Plan) (*Outcome, error) {
	visits, life := errgroup.WithContext(ctx)
	wait := func() error {
		err := visits.Wait()
		return cmp.Or(ctx.Err(), err)
	}
	opening := &examination{Stage: s, Plan: plan, visits: visits, revision: plan.Revision, offered: spec.Range{From: plan.Revision, To: plan.Revision}}
	if plan.Negotiable {
		opening.offered = spec.Handshake
	}
	first, outcome := opening.open(life)
	// Every other start would go the same way, and be blamed for it.
	if finding := first.pastLimit(); finding != nil {
		outcome = &Outcome{Revision: outcome.Revision, Ledger: &first.ledger, Notes: []string{"nothing more was tried, as with a plain mock " + finding.Message}}
		outcome.Ledger.Violate("client.within-limits", *finding)
		return outcome, wait()
	}
	if outcome.Unspoken != "" {
		first.stop()
		return outcome, wait()
	}
	x := &examination{
		Stage: s, Plan: plan, visits: visits, revision: outcome.Revision, offered: spec.Range{From: outcome.Revision, To: outcome.Revision},
		surface: outcome.Surface, plain: first, heard: map[*Trial]*visit{plain(): first}, controls: map[*check]*visit{},
	}
	chosen := x.choose()
	for _, group := range packs(chosen) {
		visits.Go(func() error { return x.hear(life, group) })
	}
	if plan.Wanted != nil && plan.Transport == wire.HTTP && spec.Authorization.Has(x.revision) {
		visits.Go(func() error { return x.signIn(life) })
	}
	if err := wait(); err != nil {
		return nil, err
	}
	x.judgeAll(chosen)
	outcome.Ledger, outcome.Notes = &x.ledger, x.notes()
	return outcome, nil
}

// open finds out how the client behaves with a plain mock.
func (x *examination) open(ctx context.Context) (*visit, *Outcome) {
	first := x.start(ctx, plain())
	<-first.settled
	seen, ending := first.snapshot()
	witness := first
	if len(seen) == 0 && ending.mayRefuse(plain().Announce) {
		witness = x.findAccepted(ctx, first)
		seen, _ = witness.snapshot()
	}
	outcome := &Outcome{Revision: x.Revision}
	if revision, whyNot := seen.spoken(x.offered, x.Demanded); whyNot == "" {
		outcome.Revision, outcome.Surface = revision, seen.surface()
		return first, outcome
	}
	// A client that seems to have given up may only be slow, as after a probe for the era.
	<-witness.done
	seen, _ = witness.snapshot()
	revision, whyNot := seen.spoken(x.offered, x.Demanded)
	if outcome.Unspoken = whyNot; whyNot == "" {
		outcome.Revision, outcome.Surface = revision, seen.surface()
	} else if len(seen) == 0 && ending != nil {
		outcome.Absent = &Absent{*ending}
	}
	return first, outcome
}

// findAccepted is for a client that refuses the plain mock's scenario. It returns a visit in which the client
// connected under another name, or else the refused one.
func (x *examination) findAccepted(ctx context.Context, refused *visit) *visit {
	names := []string{plain().Announce}
	others := slices.Clone(Suite())
	for _, scenario := range x.Own {
		others = append(others, ownTrial(scenario))
	}
	var visits []*visit
	for _, t := range others {
		if t.fits(x.revision, x.Transport) && !slices.Contains(names, t.announced()) {
			names, visits = append(names, t.Announce), append(visits, x.start(ctx, &Trial{Name: t.Name, Announce: t.Announce, Context: t.Context}))
		}
	}
	for _, v := range visits {
		<-v.settled
		if seen, _ := v.snapshot(); len(seen) > 0 {
			return v
		}
	}
	return refused
}

// choose returns the trials to play: those that bear on a wanted check, what they need, and the user's own.
func (x *examination) choose() (chosen []*Trial) {
	fitting := slices.DeleteFunc(slices.Clone(Suite()), func(t *Trial) bool {
		return x.Wanted == nil || !t.fits(x.revision, x.Transport) || t.Script.Scenario != nil && !t.Script.Fits(x.env(nil, &x.ledger))
	})
	watched := x.Wanted != nil && x.wantsWatched()
	var needed []string
	for _, t := range slices.Backward(fitting) {
		bears := slices.ContainsFunc(t.Judges(), x.Wanted) || watched
		if bears && (x.Official == nil || slices.Contains(x.Official, t.Announce)) || slices.Contains(needed, t.Name) {
			chosen, needed = append(chosen, t), append(needed, t.Needs...)
		}
	}
	slices.Reverse(chosen)
	for _, scenario := range x.Own {
		if env := x.env(nil, &x.ledger); scenario.Fits(env) {
			chosen = append(chosen, ownTrial(scenario))
		} else {
			_ = scenario.Play(context.Background(), env) // it only records the skip
		}
	}
	return chosen
}

// wantsWatched reports whether a wanted rule is judged on every connection, so that any traffic may break it.
func (x *examination) wantsWatched() bool {
	claimed := authtrial.Judges()
	for _, t := range Suite() {
		claimed = slices.Concat(claimed, t.Judges())
	}
	for _, t := range Suite() {
		claimed = slices.DeleteFunc(claimed, func(id string) bool { return slices.Contains(t.Provokes, id) })
	}
	return slices.ContainsFunc(spec.Builtin().Requirements, func(r *spec.Requirement) bool {
		return r.Binds(result.Client) && x.Wanted(r.ID) && !slices.Contains(claimed, r.ID)
	})
}

// packs groups the trials that may share a start. The plain one has been started already.
func packs(chosen []*Trial) (groups [][]*Trial) {
	for _, t := range chosen {
		switch i := slices.IndexFunc(groups, func(group []*Trial) bool { return t.Pack != "" && group[0].Pack == t.Pack }); {
		case t == plain():
		case i < 0:
			groups = append(groups, []*Trial{t})
		default:
			groups[i] = append(groups[i], t)
		}
	}
	return groups
}

// hear plays some trials in one start. If the client does worse there than with the plain mock, it halves them.
func (x *examination) hear(ctx context.Context, group []*Trial) error {
	v := x.start(ctx, group...)
	if len(group) > 1 && x.goesWrong(v) && ctx.Err() == nil {
		v.stop()
		for half := range slices.Chunk(group, (len(group)+1)/2) {
			x.visits.Go(func() error { return x.hear(ctx, half) })
		}
		return nil
	}
	<-v.settled
	x.mutex.Lock()
	defer x.mutex.Unlock()
	for _, t := range group {
		x.heard[t] = v
		for _, c := range t.Checks {
			if !c.Control.IsNull() && c.weigh(v, x.plain).breach != nil {
				x.controls[c] = x.start(ctx, &Trial{Name: t.Name + ": the control", Mock: c.Control})
			}
		}
	}
	return nil
}

// goesWrong answers as soon as the client stalls, so that the timeouts of the halves overlap.
func (x *examination) goesWrong(v *visit) bool {
	if <-v.settled; v.shortfall(x.plain) != "" {
		return true
	}
	<-v.done
	<-x.plain.done
	return v.shortfall(x.plain) != ""
}

func (x *examination) notes() []string {
	seen, ending := x.plain.snapshot()
	switch {
	case len(seen) == 0:
		return []string{"the client refused the scenario " + plain().Announce + ", which most checks need"}
	case ending.stopped():
		return []string{"the client does not exit by itself, so each start was stopped after the timeout"}
	case ending.Err != nil:
		return []string{"even with a plain mock, " + ending.String() + "; --trace shows its output"}
	}
	return nil
}
