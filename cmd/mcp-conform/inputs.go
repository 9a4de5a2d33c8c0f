package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcp-conform/mcp-conform/internal/hostconfig"
	"github.com/mcp-conform/mcp-conform/internal/matrixfile"
)

// spareInputs refuses to write to a file that the command reads.
func spareInputs(inputs []string, outputs ...string) error {
	for _, output := range outputs {
		if info, err := os.Stat(output); output == "" || output == stdoutPath || err == nil && !info.Mode().IsRegular() {
			continue
		}
		if slices.ContainsFunc(inputs, func(input string) bool { return isSameFile(input, output) }) {
			return fmt.Errorf("%s is one of the command's inputs, and would be overwritten", output)
		}
	}
	return nil
}

// isSameFile also holds for two spellings of a path that is yet to be written.
func isSameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	if err == nil && otherErr == nil {
		return os.SameFile(first, second)
	}
	a, err = filepath.Abs(a)
	b, otherErr = filepath.Abs(b)
	return err == nil && otherErr == nil && a == b
}

// commandInputs returns the files that a target's words name. One that is not there is no input.
func commandInputs(dir string, words []string) (files []string) {
	for _, word := range words {
		if !filepath.IsAbs(word) {
			word = filepath.Join(dir, word)
		}
		if _, err := os.Stat(word); err == nil {
			files = append(files, word)
		}
	}
	return files
}

// scenarioInputs returns scenario files, and the YAML files in scenario folders.
func scenarioInputs(paths []string) (files []string) {
	for _, root := range paths {
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error { // the run says what it cannot read
			if ext := filepath.Ext(path); path == root || ext == ".yaml" || ext == ".yml" {
				files = append(files, path)
			}
			return nil
		})
	}
	return files
}

// configInputs returns a host's configuration file, and the files that its commands name.
func configInputs(path string) []string {
	files := []string{path}
	servers, _ := hostconfig.Load(path) // the run says what is wrong with it
	for _, server := range servers {
		files = append(files, commandInputs(server.Dir, server.Argv)...)
	}
	return files
}

// matrixInputs returns a matrix file, and the files that it names.
func matrixInputs(path string) []string {
	files := []string{path}
	entries, _ := matrixfile.Load(path, nil) // the run says what is wrong with it
	for _, entry := range entries {
		settings, _ := entry.Expand(nil) // a port or a scratch folder names no file of the user's
		files = slices.Concat(files, commandInputs(settings.Dir, settings.Command), scenarioInputs(settings.Scenarios), []string{settings.Fixtures})
	}
	return files
}
