package record

import (
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/mcp-conform/mcp-conform/internal/redact"
)

const (
	// longestSearched bounds a text that is searched for keys and volatile values, so that images and files cost little.
	longestSearched = 64 << 10
	shortestKey     = 16
)

// everydayName fits the names that mean a secret in a configuration, but seldom in a tool's data.
var everydayName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)progress|page|cursor|continuation|^(pass|sig|signature|auth)$`)
})

// keyName fits the names that end in "key", and its group those of them that are credentials.
var keyName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:(api|access|private|secret|signing|license|auth)[-_ ]?)?keys?$`)
})

func isSecretMember(name string) bool {
	if !redact.IsSecretName(name) || everydayName().MatchString(name) {
		return false
	}
	key := keyName().FindStringSubmatch(name)
	return key == nil || key[1] != ""
}

// learnSecrets teaches a redactor the values of secret-like members, in JSON that is held in text too, and keys of well-known makes.
func learnSecrets(redactor *redact.Redactor, name string, value gjson.Result, depth int) {
	switch text := value.Str; {
	case depth == 0:
	case value.Type == gjson.JSON:
		value.ForEach(func(key, item gjson.Result) bool {
			if value.IsObject() {
				name = key.Str
			}
			learnSecrets(redactor, name, item, depth-1)
			return true
		})
	case text == "" || len(text) > longestSearched:
	case isSecretMember(name):
		redactor.Add(name, text)
	case (text[0] == '{' || text[0] == '[') && gjson.Valid(text):
		learnSecrets(redactor, "", gjson.Parse(text), depth-1)
	case !isOpaque(name):
		for word := range strings.FieldsFuncSeq(text, isWordBreak) {
			if len(word) >= shortestKey {
				redactor.AddArgs([]string{strings.TrimRight(word, ".")})
			}
		}
	}
}

func isWordBreak(r rune) bool {
	return r != '-' && r != '_' && r != '.' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
}
