package redact

import (
	"slices"
	"strings"
)

// IsCredentialName is IsSecretName without the doubtful names, such as PROJECT_KEY: those are
// worth hiding, but are no ground for a failure.
func IsCredentialName(name string) bool {
	joined := strings.Join(words(name), "")
	return joined == "authorization" || slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(joined, ending) })
}
