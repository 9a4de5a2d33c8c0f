package result

import "strings"

// UnspokenBeside returns a run for each revision that was tried unasked, and not spoken.
// A report holds only a note of each, on a run of the same target and transport.
func (r *Run) UnspokenBeside() []*Run {
	var runs []*Run
	for _, note := range r.Notes {
		rest, isUnspoken := strings.CutPrefix(note, "does not speak ")
		if revision, why, _ := strings.Cut(rest, ": "); isUnspoken && why != "" {
			runs = append(runs, &Run{Target: r.Target, Role: r.Role, Revision: revision, Transport: r.Transport, Unspoken: why})
		}
	}
	return runs
}
