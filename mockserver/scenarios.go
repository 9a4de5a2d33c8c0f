package mockserver

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/fault"
	"github.com/mcp-conform/mcp-conform/internal/script"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/verdict"
	"github.com/mcp-conform/mcp-conform/internal/yamlfile"
)

func isScenario(node yamlfile.Node) bool {
	for _, item := range node.Items() {
		pairs, _ := item.Pairs() // reading the document reports what is wrong with it
		if slices.ContainsFunc(pairs, func(pair yamlfile.Pair) bool { return pair.Key == "steps" || pair.Key == "plays" }) {
			return true
		}
	}
	return false
}

func (d *Definition) readScenarios(documents []yamlfile.Node) error {
	scenarios, err := script.Load(documents, script.LoadOptions{Own: true, Fault: func(name string) error {
		_, err := fault.Find(name)
		return err
	}})
	for _, scenario := range scenarios {
		if scenario.Plays != result.Server {
			return fmt.Errorf("%s: a scenario in a mock file needs plays: server", scenario.Source)
		}
		if !scenario.Mock.IsNull() {
			if err := d.read(scenario.Mock); err != nil {
				return err
			}
		}
	}
	d.scenarios = slices.Concat(d.scenarios, scenarios)
	return err
}

// play plays the definition's scenarios in order, and then leaves the connection to the mock.
func (c *Connection) play() {
	defer close(c.played)
	defer c.script.Release()
	if c.script.Revision(c.work.ctx) == "" {
		return
	}
	for _, scenario := range c.server.definition.scenarios {
		env := &script.Env{Role: c.script, Revision: c.latest.Load().revision, Transport: c.Transport, Ledger: &verdict.Ledger{}}
		err := scenario.Play(c.work.ctx, env)
		c.Ledger.Merge(env.Ledger)
		if c.complain(scenario, env); err != nil {
			return
		}
	}
}

func (c *Connection) complain(scenario *script.Scenario, env *script.Env) {
	if len(env.Ledger.Violated()) == 0 {
		return
	}
	for _, check := range env.Ledger.Checks(spec.Builtin(), verdict.Scope{Role: result.Client, Revision: env.Revision, Transport: env.Transport}) {
		if check.Status.IsFinding() {
			fmt.Fprintf(c.stderr, "%s: %s: %s\n", scenario.Source, check.ID, strings.Map(printable, check.Message))
		}
	}
}

// printable keeps a client's text from steering the terminal.
func printable(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return unicode.ReplacementChar
}
