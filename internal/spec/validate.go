package spec

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/xeipuuv/gojsonschema"
)

// mostProblems is where a walk stops: past it, a value cannot become any more invalid.
const mostProblems = 20_000

// Place is a position in a value.
type Place struct {
	// Path reads like "result.tools[2].inputSchema".
	Path string
	// Subject names the tool, resource or prompt that the position is in, if any.
	Subject string
}

// Problem is one way in which a value breaks its schema.
type Problem struct {
	Place
	// Text reads like "required" or "want string, got 7".
	Text string
}

func (p Problem) String() string {
	if p.Path == "" {
		return p.Text
	}
	return p.Path + ": " + p.Text
}

// Visitor is shown each object of a named type that is sound at its own level, once for its
// type and once for each type that this extends. place may be called only during the visit.
type Visitor func(typeName string, value gjson.Result, place func() Place)

// Validate returns the problems of value as the named type. Their paths are relative to the value.
func Validate(revision Revision, typeName string, value gjson.Result) ([]Problem, error) {
	schema, err := Type(revision, typeName)
	if err != nil {
		return nil, err
	}
	return schema.Walk(value, "", nil), nil
}

// Walk returns the problems of value, whose path is root. visit may be nil.
func (s *Schema) Walk(value gjson.Result, root string, visit Visitor) []Problem {
	if !value.Exists() {
		return []Problem{{Place{Path: root}, "required"}}
	}
	w := &walk{visit: visit, steps: append(make([]step, 0, 8), step{name: root, index: -1})}
	w.value(s, value)
	return w.problems
}

type walk struct {
	visit    Visitor
	steps    []step
	subject  string
	problems []Problem
}

// step is a member's name or, unless index is negative, an item's index.
type step struct {
	name  string
	index int
}

// fault is a problem of a value, or of the member named.
type fault struct {
	member, text string
	// distance says how unlike the schema the value is, to pick the branch of anyOf that was meant.
	distance int
}

func (w *walk) value(s *Schema, value gjson.Result) {
	if s.subject != "" && w.subject == "" {
		w.subject = value.Get(s.subject).Str
		defer func() { w.subject = "" }()
	}
	s, faults := s.choose(value)
	for _, found := range faults {
		place := w.place()
		place.Path = joinPath(place.Path, found.member)
		w.problems = append(w.problems, Problem{place, found.text})
	}
	switch {
	case value.IsObject():
		if w.visit != nil && len(faults) == 0 {
			place := w.place
			for _, name := range s.names {
				w.visit(name, value, place)
			}
		}
		w.members(s, value)
	case value.IsArray() && s.items != nil:
		value.ForEach(func(index, item gjson.Result) bool { return w.enter(step{index: int(index.Num)}, s.items, item) })
	}
}

func (w *walk) members(s *Schema, object gjson.Result) {
	if len(s.members) == 0 && s.others == nil {
		return
	}
	object.ForEach(func(key, value gjson.Result) bool {
		member := s.members[key.Str]
		if member != nil && member.isLeaf() {
			return true
		}
		member = cmp.Or(member, s.others)
		return member == nil || w.enter(step{key.Str, -1}, member, value)
	})
}

func (w *walk) enter(next step, s *Schema, value gjson.Result) (more bool) {
	w.steps = append(w.steps, next)
	w.value(s, value)
	w.steps = w.steps[:len(w.steps)-1]
	return len(w.problems) < mostProblems
}

func (w *walk) place() Place {
	path := ""
	for _, next := range w.steps {
		if next.index < 0 {
			path = joinPath(path, next.name)
		} else {
			path += "[" + strconv.Itoa(next.index) + "]"
		}
	}
	return Place{path, w.subject}
}

func joinPath(path, name string) string {
	if path == "" || name == "" {
		return path + name
	}
	return path + "." + name
}

// choose resolves alternatives to the one that the value is, or is nearest to, and judges the value's own level.
func (s *Schema) choose(value gjson.Result) (*Schema, []fault) {
	if s.tag != "" && value.IsObject() {
		tag, name := value.Get(s.tag), s.untagged
		if tag.Exists() {
			name = tag.Str
		}
		if chosen := s.cases[name]; chosen != nil {
			return chosen.choose(value)
		}
	}
	if len(s.anyOf) == 0 {
		return s, s.judgeLevel(value)
	}
	var nearest *Schema
	var least []fault
	for _, branch := range s.anyOf {
		chosen, faults := branch.choose(value)
		if len(faults) == 0 {
			return chosen, nil
		}
		if nearest == nil || distance(faults) < distance(least) {
			nearest, least = chosen, faults
		}
	}
	return nearest, least
}

func distance(faults []fault) (sum int) {
	for _, found := range faults {
		sum += found.distance
	}
	return sum
}

func (s *Schema) judgeLevel(value gjson.Result) []fault {
	outcome := embedded(s.level().Validate(gojsonschema.NewRawLoader(s.decodeLevel(value))))
	var faults []fault
	for _, failure := range outcome.Errors() {
		faults = append(faults, describe(failure, value))
	}
	slices.SortFunc(faults, func(a, b fault) int { return cmp.Compare(a.member, b.member) })
	return faults
}

// decodeLevel decodes as much of a value as its level's schema looks at.
func (s *Schema) decodeLevel(value gjson.Result) any {
	switch {
	case value.IsObject() && (len(s.members) > 0 || s.tag != ""):
		object := map[string]any{}
		value.ForEach(func(key, member gjson.Result) bool {
			if s.members[key.Str] != nil || key.Str == s.tag {
				object[key.Str] = hollow(member)
			}
			return true
		})
		return object
	case value.IsArray() && s.keywords["maxItems"] != nil:
		return make([]any, value.Get("#").Int())
	}
	return hollow(value)
}

// hollow decodes a scalar, and gives an object or a list with nothing in it.
func hollow(value gjson.Result) any {
	switch {
	case value.IsObject():
		return map[string]any(nil)
	case value.IsArray():
		return []any(nil)
	case value.Type == gjson.Number:
		// gojsonschema expands an exponent digit by digit, and panics on one that is too large for that.
		return json.Number(strconv.FormatFloat(max(-math.MaxFloat64, min(value.Num, math.MaxFloat64)), 'g', -1, 64))
	}
	return value.Value()
}

func describe(failure gojsonschema.ResultError, value gjson.Result) fault {
	const wrongValue, missingMember, wrongKind = 1, 2, 100
	details := failure.Details()
	if failure.Type() == "required" {
		return fault{fmt.Sprint(details["property"]), "required", missingMember}
	}
	found := fault{distance: wrongValue}
	if member, inside := strings.CutPrefix(failure.Context().String(), gojsonschema.STRING_CONTEXT_ROOT+"."); inside {
		found.member, value = member, value.Get(gjson.Escape(member))
	} else if failure.Type() == "invalid_type" {
		found.distance = wrongKind
	}
	var want any
	switch failure.Type() {
	case "invalid_type":
		want = strings.ReplaceAll(strings.Trim(fmt.Sprint(details["expected"]), "[]"), ",", " or ")
	case "enum":
		want = fmt.Sprint("one of ", details["allowed"])
	case "const":
		want = details["allowed"]
	case "format":
		want = formats[fmt.Sprint(details["format"])].description
	case "number_gte":
		want = fmt.Sprint("at least ", details["min"])
	case "number_lte":
		want = fmt.Sprint("at most ", details["max"])
	case "array_max_items":
		want = fmt.Sprint("at most ", details["max"], " items")
	}
	found.text = fmt.Sprintf("want %v, got %s", want, Show(value))
	return found
}

// Show returns a value as a finding quotes it: a scalar whole, and an object or a list by its kind.
func Show(value gjson.Result) string {
	switch {
	case !value.Exists():
		return "none"
	case value.IsObject():
		return "an object"
	case value.IsArray():
		return "a list of " + value.Get("#").String()
	}
	return value.Raw
}
