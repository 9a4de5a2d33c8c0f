// Package scenarios is data: the built-in suite and the requirement catalogue, in folders by topic.
package scenarios

import (
	"embed"
	"strings"
)

// Files holds a folder for each topic. Those whose names start with "client" judge clients.
//
//go:embed */*.yaml
var Files embed.FS

// IsRequirements reports whether the file at path is part of the catalogue.
func IsRequirements(path string) bool { return strings.HasSuffix(path, "requirements.yaml") }

// IsCoverage reports whether the file at path accounts for sections of the specification.
func IsCoverage(path string) bool { return strings.HasPrefix(path, "coverage/") }

// IsServerSuite reports whether the file at path holds scenarios that judge a server.
func IsServerSuite(path string) bool { return isSuite(path) && !strings.HasPrefix(path, "client") }

// IsClientSuite reports whether the file at path holds scenarios that judge a client.
func IsClientSuite(path string) bool {
	return isSuite(path) && strings.HasPrefix(path, "client") && !strings.HasPrefix(path, "client-auth/")
}

func isSuite(path string) bool { return !IsRequirements(path) && !IsCoverage(path) }
