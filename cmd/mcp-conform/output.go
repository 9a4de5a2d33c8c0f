package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/mcp-conform/mcp-conform/conformance"
	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/suggest"
	"github.com/mcp-conform/mcp-conform/reports"
)

const stdoutPath = "-"

// outputFlags say where a report goes, and what fails the command.
type outputFlags struct {
	reports []string
	failOn  string
	verbose bool
	trace   string

	// inputs are the files that the command reads, which no output may replace.
	inputs       []string
	destinations []destination
}

type destination struct{ format, path string }

func (o *outputFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&o.reports, "report", nil, "write a report, as `FORMAT=PATH` (- is stdout): "+strings.Join(reports.Formats(), ", "))
	flags.StringVar(&o.failOn, "fail-on", string(result.Fail), "exit 1 on this `status` or worse: fail or warn")
	flags.BoolVarP(&o.verbose, "verbose", "v", false, "list every check, not only the findings")
	complete(cmd, "fail-on", func() []string { return []string{string(result.Fail), string(result.Warn)} })
}

func (o *outputFlags) addTrace(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.trace, "trace", "", "write the whole transcript, redacted, to this `file` (- is stdout)")
}

// judge runs a test with progress and a trace, and delivers its report.
func (o *outputFlags) judge(cmd *cobra.Command, options *conformance.Options, test func() (*result.Report, error)) error {
	o.inputs = slices.Concat(o.inputs, scenarioInputs(options.Scenarios), []string{options.Baseline, options.Fixtures})
	if err := o.prepare(); err != nil {
		return err
	}
	switch o.trace {
	case "":
	case stdoutPath:
		options.Trace = cmd.OutOrStdout()
	default:
		file, err := os.OpenFile(o.trace, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		if err != nil {
			return err
		}
		defer file.Close()
		options.Trace = file
	}
	meter := startProgress(cmd.ErrOrStderr(), o.trace == stdoutPath)
	options.Progress = meter.update
	report, err := test()
	meter.stop()
	if err != nil {
		return err
	}
	return o.deliver(cmd, report)
}

// prepare checks the flags, so that a mistake in one shows before a run and not after it.
func (o *outputFlags) prepare() error {
	if valid := []result.Status{result.Fail, result.Warn}; !slices.Contains(valid, result.Status(o.failOn)) {
		return suggest.Unknown("--fail-on status", o.failOn, valid)
	}
	for _, request := range o.reports {
		format, path, given := strings.Cut(request, "=")
		if !given {
			path = stdoutPath
		}
		if err := reports.CheckFormat(format); err != nil {
			return fmt.Errorf("--report takes FORMAT=PATH: %w", err)
		}
		if info, err := os.Stat(path); path == "" || err == nil && info.IsDir() {
			return fmt.Errorf("--report %s: give the path of a file, or - for stdout", request)
		}
		if o.writesTo(path) && format != "github" {
			return fmt.Errorf("--report %s: another report goes there already", request)
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return fmt.Errorf("--report %s: %w", request, err)
		}
		o.destinations = append(o.destinations, destination{format, path})
	}
	if o.trace != "" {
		if o.writesTo(o.trace) {
			return fmt.Errorf("--trace %s: a report goes there already", o.trace)
		}
		if err := os.MkdirAll(filepath.Dir(o.trace), 0o777); err != nil {
			return fmt.Errorf("--trace %s: %w", o.trace, err)
		}
	}
	paths := []string{o.trace}
	for _, d := range o.destinations {
		paths = append(paths, d.path)
	}
	return spareInputs(o.inputs, paths...)
}

// writesTo reports whether a report takes that path for itself. Annotations share stdout with the terminal report.
func (o *outputFlags) writesTo(path string) bool {
	return slices.ContainsFunc(o.destinations, func(d destination) bool {
		return isSameFile(d.path, path) && d.format != "github"
	})
}

// deliver writes every report, and returns the exit code as an error.
func (o *outputFlags) deliver(cmd *cobra.Command, report *result.Report) error {
	options := reports.Options{Verbose: o.verbose, FailOn: result.Status(o.failOn)}
	destinations := o.destinations
	if !o.writesTo(stdoutPath) {
		destinations = append(destinations, destination{"terminal", stdoutPath})
	}
	var failures []error
	for _, d := range destinations {
		if d.path != stdoutPath {
			failures = append(failures, reports.WriteFile(d.path, d.format, report, options))
			continue
		}
		coloured := options
		coloured.Color = wantsColor(cmd.OutOrStdout())
		failures = append(failures, reports.Write(cmd.OutOrStdout(), d.format, report, coloured))
	}
	outcome := report.Outcome(options.FailOn)
	if outcome == result.CouldNotRun {
		failures = append(failures, whyNotRun(report, slices.Contains(destinations, destination{"terminal", stdoutPath})))
	}
	if err := errors.Join(failures...); err != nil {
		return err
	}
	return exitCode(outcome)
}

// whyNotRun returns the cause for stderr: in brief, if the terminal report has given it whole.
func whyNotRun(report *result.Report, brief bool) error {
	var causes []error
	for _, run := range report.Runs {
		cause := run.Error
		if brief {
			cause, _, _ = strings.Cut(cause, "\n")
		}
		if cause != "" {
			causes = append(causes, fmt.Errorf("could not test %s: %s", run.Target, cause))
		}
	}
	if len(causes) == 0 {
		return errors.New("nothing was tested")
	}
	return errors.Join(causes...)
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func wantsColor(w io.Writer) bool { return isTerminal(w) && os.Getenv("NO_COLOR") == "" }
