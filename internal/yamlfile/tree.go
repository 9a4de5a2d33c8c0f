package yamlfile

import (
	"io/fs"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// ParseAll returns the documents of every wanted file in a tree, in order of path.
func ParseAll(files fs.FS, wanted func(path string) bool) ([]Node, error) {
	var paths []string
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && wanted(path) {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	parsed := make([][]Node, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		group.Go(func() error {
			data, err := fs.ReadFile(files, path)
			if err == nil {
				parsed[i], err = Parse(path, data)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(parsed...), nil
}
