package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/mcp-conform/mcp-conform/internal/testenv"
)

// page is what a page of the manual claims.
type page struct {
	name, path            string
	links, anchors, spans []string
	// blocks holds fenced code by its language.
	blocks map[string][]string
}

func readPages(t *testing.T) (pages []*page) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md"))
	NewWithT(t).Expect(paths, err).NotTo(BeEmpty())
	for _, path := range append(paths, filepath.Join(testenv.Root(), "README.md")) {
		pages = append(pages, readPage(t, path))
	}
	return pages
}

func readPage(t *testing.T, path string) *page {
	t.Helper()
	source, err := os.ReadFile(path)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	p := &page{name: filepath.Base(path), path: path, blocks: map[string][]string{}}
	punctuation := regexp.MustCompile(`[^\pL\pN_ -]`) // GitHub drops it from an anchor
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			p.anchors = append(p.anchors, strings.ReplaceAll(strings.ToLower(punctuation.ReplaceAllString(textOf(node, source), "")), " ", "-"))
		case *ast.CodeSpan:
			p.spans = append(p.spans, textOf(node, source))
		case *ast.FencedCodeBlock:
			language := string(node.Language(source))
			p.blocks[language] = append(p.blocks[language], string(node.Lines().Value(source)))
		case *extended.TableCell:
			// A first column headed "Official" shows the official suite's flags, not ours.
			if header := node.Parent().Parent().FirstChild(); node.PreviousSibling() == nil && textOf(header.FirstChild(), source) == "Official" {
				return ast.WalkSkipChildren, nil
			}
		}
		return ast.WalkContinue, nil
	})
	return p
}

func textOf(node ast.Node, source []byte) (all string) {
	if leaf, ok := node.(*ast.Text); ok {
		return strings.ReplaceAll(string(leaf.Value(source)), "\n", " ")
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all += textOf(child, source)
	}
	return all
}
