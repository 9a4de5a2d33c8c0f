// Package version names this build.
package version

import (
	"runtime/debug"
	"strings"
	"sync"
)

// release is set by the linker in release builds.
var release string

// String returns the release, or else the version that Go recorded for the module.
var String = sync.OnceValue(func() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/mcp-conform/mcp-conform" && strings.HasPrefix(module.Version, "v") {
				return module.Version[1:]
			}
		}
	}
	return "0.0.0-dev"
})
