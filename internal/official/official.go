// Package official maps the scenarios of the official conformance suite to the checks that stand for them.
package official

import (
	"embed"
	"slices"
	"sync"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/yamlfile"
)

//go:embed *.yaml
var files embed.FS

// Scenario is one of the official suite's.
type Scenario struct {
	Name string `yaml:"scenario"`
	// Role is that of the program under test.
	Role   result.Role `yaml:"role"`
	Checks []string    `yaml:"checks"`
}

var scenarios = sync.OnceValue(func() (all []Scenario) {
	documents, err := yamlfile.ParseAll(files, func(string) bool { return true })
	for _, document := range documents {
		var listed []Scenario
		if err == nil {
			err = document.Decode(&listed)
		}
		all = append(all, listed...)
	}
	if err != nil {
		panic(err) // embedded data, which the tests load
	}
	return all
})

// Scenarios returns every scenario that has checks.
func Scenarios() []Scenario { return slices.Clone(scenarios()) }

// Checks returns the ids of the checks that stand for a scenario, or nil if there is none of that name.
func Checks(role result.Role, scenario string) []string {
	for _, each := range scenarios() {
		if each.Role == role && each.Name == scenario {
			return slices.Clone(each.Checks)
		}
	}
	return nil
}

// Names returns the names of both roles' scenarios.
func Names() (names []string) {
	for _, each := range scenarios() {
		names = append(names, each.Name)
	}
	return names
}

// Has reports whether either role has a scenario of that name.
func Has(scenario string) bool { return slices.Contains(Names(), scenario) }
