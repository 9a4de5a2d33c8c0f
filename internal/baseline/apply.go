package baseline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/spec"
)

// verdict is one check in a report, with where it is.
type verdict struct {
	run   *result.Run
	host  string
	check *result.Check
}

// verdictsOf returns the checks that can fail a run, by id.
func verdictsOf(report *result.Report) map[string][]verdict {
	byID := map[string][]verdict{}
	add := func(run *result.Run, host string, checks []result.Check) {
		for i := range checks {
			byID[checks[i].ID] = append(byID[checks[i].ID], verdict{run, host, &checks[i]})
		}
	}
	for i := range report.Runs {
		run := &report.Runs[i]
		add(run, "", run.Checks)
		for _, host := range run.Hosts {
			if host.Requested {
				add(run, host.Host, host.Checks)
			}
		}
	}
	return byID
}

func fits[T comparable](wanted, got T) bool {
	var absent T
	return wanted == absent || wanted == got
}

// reaches reports whether the verdict is in the entry's scope, in some revision.
func (e *entry) reaches(v verdict) bool {
	return e.Check == v.check.ID && fits(e.Target, v.run.Target) && fits(e.Role, v.run.Role) &&
		fits(e.Host, v.host) && fits(string(e.Transport), v.run.Transport)
}

func (e *entry) covers(v verdict) bool {
	return e.reaches(v) && (len(e.Revisions) == 0 || slices.Contains(e.Revisions, spec.Revision(v.run.Revision)))
}

// unaccepted returns those of a finding's subjects that no entry accepts, and the first entry that covers it.
func (b *Baseline) unaccepted(v verdict) (subjects []string, first *entry) {
	listed := map[string]bool{}
	for _, e := range b.entries {
		if !e.covers(v) {
			continue
		}
		if len(e.Subjects) == 0 {
			return nil, e
		}
		first = cmp.Or(first, e)
		for _, subject := range e.Subjects {
			listed[subject] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(orAny(v.check.Subjects)), func(subject string) bool { return listed[subject] }), first
}

// orAny lets an empty list stand as one value, "".
func orAny[S ~string](values []S) []S {
	if len(values) == 0 {
		return []S{""}
	}
	return values
}

// staleness is what an entry lists that was tested, and passed.
type staleness struct {
	revisions []spec.Revision
	subjects  []string
	whole     bool
}

// staleness finds the revisions in which every subject passed, and the subjects that passed in every revision.
func (e *entry) staleness(verdicts []verdict) staleness {
	var stale staleness
	revisions, subjects := orAny(e.Revisions), orAny(e.Subjects)
	passes := make([]int, len(subjects))
	for _, revision := range revisions {
		scoped := slices.DeleteFunc(slices.Clone(verdicts), func(v verdict) bool {
			return !e.reaches(v) || !fits(string(revision), v.run.Revision)
		})
		all := true
		for i, subject := range subjects {
			if nowPasses(scoped, subject) {
				passes[i]++
			} else {
				all = false
			}
		}
		if all {
			stale.revisions = append(stale.revisions, revision)
		}
	}
	for i, subject := range subjects {
		if passes[i] == len(revisions) {
			stale.subjects = append(stale.subjects, subject)
		}
	}
	stale.whole = len(stale.revisions) == len(revisions)
	return stale
}

// nowPasses reports whether some run cleared the subject, and none found it at fault or failed to test it.
func nowPasses(verdicts []verdict, subject string) bool {
	cleared := false
	for _, v := range verdicts {
		if v.run.Cleared(v.check, subject) {
			cleared = true
		} else if v.check.Status != result.Skip {
			return false
		}
	}
	return cleared
}

// Apply marks the report's checks that the baseline accepts, and those whose entries now pass.
func (b *Baseline) Apply(report *result.Report) {
	byID := verdictsOf(report)
	for _, e := range b.entries {
		stale := e.staleness(byID[e.Check])
		for _, v := range byID[e.Check] {
			if !e.covers(v) {
				continue
			}
			if v.check.Status.IsFinding() {
				left, first := b.unaccepted(v)
				mark(v.check, first.Reason).Accepted = len(left) == 0
			}
			if v.check.Status != result.Skip && (len(stale.subjects) > 0 || slices.Contains(stale.revisions, spec.Revision(v.run.Revision))) {
				mark(v.check, e.Reason).Stale = true
			}
		}
	}
	for _, s := range b.scenarios {
		s.apply(report, byID)
	}
}

func mark(check *result.Check, reason string) *result.BaselineEntry {
	if check.Baseline == nil {
		check.Baseline = &result.BaselineEntry{Reason: reason}
	}
	return check.Baseline
}

// apply accepts the findings of the scenario's checks. It is stale when all of them ran, and none found anything.
func (s *scenario) apply(report *result.Report, byID map[string][]verdict) {
	var verdicts []verdict
	complete := true
	for _, id := range s.checks {
		before := len(verdicts)
		for _, v := range byID[id] {
			if v.run.Role == s.role {
				verdicts = append(verdicts, v)
			}
		}
		complete = complete && len(verdicts) > before
	}
	stale := complete && nowPasses(verdicts, "")
	for _, v := range verdicts {
		if v.check.Status.IsFinding() {
			mark(v.check, s.reason()).Accepted = true
		} else if stale && v.check.Status == result.Pass {
			mark(v.check, s.reason()).Stale, stale = true, false
		}
	}
	if at := slices.IndexFunc(report.Runs, func(run result.Run) bool { return run.Role == s.role }); at >= 0 && len(s.checks) == 0 {
		note := fmt.Sprintf("%s: no check stands for the scenario %q, so the entry accepts nothing", s.position, s.name)
		report.Runs[at].Notes = append(report.Runs[at].Notes, note)
	}
}
