package spec

import (
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/mcp-conform/mcp-conform/internal/suggest"
	"github.com/mcp-conform/mcp-conform/internal/yamlfile"
	"github.com/mcp-conform/mcp-conform/scenarios"
)

// Catalogue is a set of requirements.
type Catalogue struct {
	// Requirements are in order of id.
	Requirements []*Requirement
	byID         map[string]*Requirement
}

// Builtin returns the embedded catalogue, which is read on first use.
var Builtin = sync.OnceValue(func() *Catalogue {
	catalogue, err := LoadCatalogue(scenarios.Files)
	if err != nil {
		panic(err) // embedded data, which the tests load
	}
	return catalogue
})

// LoadCatalogue reads the requirement files in each folder of files.
func LoadCatalogue(files fs.FS) (*Catalogue, error) {
	documents, err := yamlfile.ParseAll(files, scenarios.IsRequirements)
	if err != nil {
		return nil, err
	}
	c := &Catalogue{byID: map[string]*Requirement{}}
	for _, document := range documents {
		for _, node := range document.Items() {
			requirement, err := readRequirement(node)
			if err != nil {
				return nil, err
			}
			if c.byID[requirement.ID] != nil {
				return nil, node.Errorf("the id %s is taken", requirement.ID)
			}
			c.byID[requirement.ID] = requirement
		}
	}
	for _, id := range c.IDs() {
		c.Requirements = append(c.Requirements, c.byID[id])
	}
	return c, nil
}

// IDs lists every id, sorted.
func (c *Catalogue) IDs() []string { return slices.Sorted(maps.Keys(c.byID)) }

// Find returns the requirement with this id, or an error that names the nearest one.
func (c *Catalogue) Find(id string) (*Requirement, error) {
	if requirement := c.byID[id]; requirement != nil {
		return requirement, nil
	}
	return nil, suggest.Unknown("requirement", id, c.IDs())
}
