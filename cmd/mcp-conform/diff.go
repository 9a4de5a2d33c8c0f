package main

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-conform/mcp-conform/internal/atomicfile"
	"github.com/mcp-conform/mcp-conform/reports"
	"github.com/mcp-conform/mcp-conform/reports/diff"
)

func init() { register(newDiffCommand) }

func newDiffCommand() *cobra.Command {
	var requests []string
	cmd := &cobra.Command{
		Use:   "diff OLD.json NEW.json",
		Short: "Show what changed between two saved reports",
		Long:  "Show what changed between two saved reports. The exit code is 1 on a regression or a breaking change.",
		Example: `  mcp-conform run --report json=old.json -- ./myserver
  mcp-conform run --report json=new.json -- ./myserver   # after the upgrade
  mcp-conform diff old.json new.json`,
		Args: savedReports(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			before, oldErr := reports.Read(args[0])
			after, newErr := reports.Read(args[1])
			if err := errors.Join(oldErr, newErr); err != nil {
				return err
			}
			changes, err := diff.Compare(before, after)
			if err != nil {
				return err
			}
			if err := deliverDiff(cmd, changes, requests, args); err != nil {
				return err
			}
			return exitCode(changes.Outcome())
		},
	}
	cmd.Flags().StringArrayVar(&requests, "report", nil, "write the changes, as `FORMAT=PATH` (- is stdout): "+strings.Join(reports.DiffFormats(), ", "))
	return cmd
}

// deliverDiff writes nothing until every request is known to be good.
func deliverDiff(cmd *cobra.Command, changes *diff.Diff, requests, inputs []string) error {
	drawn := map[string][]byte{}
	var paths []string
	for i, request := range append(slices.Clone(requests), "terminal") {
		format, path, given := strings.Cut(request, "=")
		if !given {
			path = stdoutPath
		}
		if slices.ContainsFunc(paths, func(taken string) bool { return isSameFile(taken, path) }) {
			if i == len(requests) {
				break
			}
			return fmt.Errorf("--report %s: another report goes there already", request)
		}
		var out bytes.Buffer
		options := reports.Options{Color: path == stdoutPath && wantsColor(cmd.OutOrStdout())}
		if err := errors.Join(reports.WriteDiff(&out, format, changes, options), spareInputs(inputs, path)); err != nil {
			return err
		}
		drawn[path], paths = out.Bytes(), append(paths, path)
	}
	_, err := cmd.OutOrStdout().Write(drawn[stdoutPath])
	for _, path := range paths {
		if path != stdoutPath {
			err = errors.Join(err, atomicfile.Write(path, drawn[path]))
		}
	}
	return err
}
