package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/fault"
	"github.com/mcp-conform/mcp-conform/internal/glob"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/suggest"
)

func init() { register(newListCommand) }

// listFilter picks what list shows.
type listFilter struct {
	patterns  []string
	revisions []spec.Revision
	role      string
}

func newListCommand() *cobra.Command {
	var (
		filter    listFilter
		revisions []string
		faults    bool
	)
	cmd := &cobra.Command{
		Use:     "list [GLOB...]",
		Short:   "List the checks and the mock's faults",
		Example: "  mcp-conform list 'tools.*'\n  mcp-conform list --spec 2026-07-28 --role client\n  mcp-conform list --faults",
		RunE: func(cmd *cobra.Command, patterns []string) error {
			if err := filter.read(patterns, revisions); err != nil {
				return err
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			defer table.Flush()
			if faults {
				return filter.listFaults(table, true)
			}
			if err := filter.listChecks(table); err != nil || len(patterns)+len(revisions)+len(filter.role) > 0 {
				return err
			}
			fmt.Fprintln(table)
			return filter.listFaults(table, false)
		},
	}
	cmd.Flags().StringSliceVar(&revisions, "spec", nil, "list only the rules of this `revision`")
	cmd.Flags().StringVar(&filter.role, "role", "", "list only the rules for this `role`: server or client")
	cmd.Flags().BoolVar(&faults, "faults", false, "list every fault that mock --fault takes, planted defects too")
	return cmd
}

func (f *listFilter) read(patterns, revisions []string) error {
	f.patterns = patterns
	if roles := []result.Role{result.Server, result.Client}; f.role != "" && !slices.Contains(roles, result.Role(f.role)) {
		return suggest.Unknown("role", f.role, roles)
	}
	for _, name := range revisions {
		var span spec.Range
		if err := span.UnmarshalText([]byte(name)); err != nil {
			return err
		}
		f.revisions = append(f.revisions, span.Revisions()...)
	}
	if len(revisions) == 0 {
		f.revisions = spec.Revisions
	}
	return nil
}

func (f *listFilter) matches(name string) bool {
	return len(f.patterns) == 0 || glob.MatchAny(f.patterns, name)
}

func (f *listFilter) listChecks(w io.Writer) error {
	var rows []string
	for _, requirement := range spec.Builtin().Requirements {
		var levels []result.Level
		for _, revision := range f.revisions {
			if level := requirement.Level[revision]; level != "" && !slices.Contains(levels, level) {
				levels = append(levels, level)
			}
		}
		if len(levels) > 0 && f.matches(requirement.ID) && (f.role == "" || requirement.Binds(result.Role(f.role))) {
			rows = append(rows, strings.Join([]string{
				requirement.ID, strings.Join(names(levels), "/"), span(requirement.Revisions()), requirement.Rule,
			}, "\t"))
		}
	}
	if len(rows) == 0 {
		return fmt.Errorf("no check matches %s", strings.Join(f.patterns, " "))
	}
	_, err := fmt.Fprintf(w, "CHECK\tLEVEL\tREVISIONS\tRULE\n%s\n", strings.Join(rows, "\n"))
	return err
}

// listFaults lists the general faults and, if all is set, the lawful oddities and planted defects too.
func (f *listFilter) listFaults(w io.Writer, all bool) error {
	faults, err := fault.All()
	if err != nil {
		return err
	}
	fmt.Fprintln(w, "FAULT\tKIND\tWHAT THE MOCK DOES")
	for _, planted := range faults {
		if planted.Role == result.Client || !all && planted.Kind != fault.General || !f.matches(planted.Name) {
			continue
		}
		about := planted.About
		if planted.Breaks != "" {
			about = strings.TrimSpace(about + " Breaks " + planted.Breaks + ".")
		}
		fmt.Fprintf(w, "%s\t%s\t%s\n", planted.Name, planted.Kind, about)
	}
	if !all {
		fmt.Fprintln(w, "\n`mcp-conform list --faults` adds the planted defect behind each check.")
	}
	return nil
}

// span words a run of revisions.
func span(revisions []spec.Revision) string {
	switch first, last := revisions[0], revisions[len(revisions)-1]; {
	case len(revisions) == len(spec.Revisions):
		return "all"
	case first == last:
		return string(first)
	case len(revisions) == len(spec.Range{From: first, To: last}.Revisions()):
		return string(first + ".." + last)
	}
	return strings.Join(names(revisions), ",")
}
