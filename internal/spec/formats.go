package spec

import (
	"encoding/base64"
	"io"
	"net/url"
	"strings"

	"github.com/xeipuuv/gojsonschema"
	"github.com/yosida95/uritemplate/v3"
)

// format is a kind of string. gojsonschema has no Base64, and takes URIs and templates that their RFCs refuse.
type format struct {
	description string
	holds       func(string) bool
}

// formats have names of their own because gojsonschema's registry is shared with any program that imports us.
var formats = map[string]format{
	"rfc3986-uri":      {"an absolute URI with other characters percent-encoded (RFC 3986)", isURI},
	"rfc6570-template": {"a URI template (RFC 6570)", isTemplate},
	"rfc4648-base64":   {"padded Base64 (RFC 4648)", isBase64},
}

func registerFormats() {
	for name, checker := range formats {
		gojsonschema.FormatCheckers.Add(name, checker)
	}
}

// IsFormat implements gojsonschema.FormatChecker.
func (f format) IsFormat(input any) bool {
	text, isString := input.(string)
	return !isString || f.holds(text)
}

// isURI checks the scheme and the characters. url.Parse takes spaces, and refuses lawful escapes in a host.
func isURI(text string) bool {
	scheme, rest, _ := strings.Cut(text, ":")
	parsed, err := url.Parse(scheme + ":")
	if err != nil || len(parsed.Scheme) != len(scheme) || scheme == text {
		return false
	}
	_, err = url.PathUnescape(rest)
	return err == nil && !strings.ContainsFunc(rest, func(r rune) bool {
		return r <= ' ' || r > '~' || strings.ContainsRune("\"<>\\^`{|}", r)
	})
}

func isTemplate(text string) bool {
	_, err := uritemplate.New(text)
	return err == nil
}

func isBase64(text string) bool {
	_, err := io.Copy(io.Discard, base64.NewDecoder(base64.StdEncoding, strings.NewReader(text)))
	return err == nil
}
