package main

import (
	"encoding/json"
	"encoding/xml"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
)

// nowhere PATTERN holds that neither the last command's output nor any file in the folder out has a match.
func nowhere(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile(`(?m)` + args[0])
	files, err := filepath.Glob(ts.MkAbs("out/*"))
	ts.Check(err)
	for _, name := range append(files, "stdout", "stderr") {
		text := ts.ReadFile(name)
		if at := pattern.FindStringIndex(text); at != nil {
			ts.Fatalf("%s has %q", name, text[max(0, at[0]-200):min(len(text), at[1]+100)])
		}
	}
}

// wellformed FILE... holds that each is JSON, or XML in which hostileName has opened no element.
func wellformed(ts *testscript.TestScript, _ bool, files []string) {
	for _, name := range files {
		text := ts.ReadFile(name)
		if json.Valid([]byte(text)) {
			continue
		}
		ts.Check(xml.Unmarshal([]byte(text), new(struct{})))
		if strings.Contains(text, "<img") {
			ts.Fatalf("%s has a planted element", name)
		}
	}
}

// inert FILE... holds that each Markdown file shows hostileName, and renders none of it as an element, a link or an item.
func inert(ts *testscript.TestScript, _ bool, files []string) {
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	live := regexp.MustCompile(`<img|href="javascript|<li>\s*(<p>)?planted`)
	for _, name := range files {
		var page strings.Builder
		ts.Check(markdown.Convert([]byte(ts.ReadFile(name)), &page))
		if found := live.FindString(page.String()); found != "" || !strings.Contains(page.String(), "&lt;img src=x") {
			ts.Fatalf("%s does not keep the name as text: %q", name, found)
		}
	}
}
