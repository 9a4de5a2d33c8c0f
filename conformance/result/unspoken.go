package result

import (
	"maps"
	"slices"
)

// UnspokenBeside returns a run for each revision in NotSpoken, oldest first.
func (r *Run) UnspokenBeside() []*Run {
	var runs []*Run
	for _, revision := range slices.Sorted(maps.Keys(r.NotSpoken)) {
		runs = append(runs, &Run{Target: r.Target, Role: r.Role, Revision: revision, Transport: r.Transport, Unspoken: r.NotSpoken[revision]})
	}
	return runs
}
