package redact

import (
	"encoding/json"
	"fmt"
	"html"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

const (
	// shortestWord is the length from which a secret is hidden wherever it stands as a word.
	shortestWord = 6
	// shortestUnique is the length from which a secret is hidden inside other words too.
	shortestUnique = 10
)

// commonValues are what people give a secret-like variable in place of a secret.
var commonValues = []string{
	"anonymous", "bearer", "changeme", "client", "default", "development", "disabled", "enabled", "example",
	"localhost", "optional", "password", "placeholder", "postgres", "private", "production", "public", "redacted",
	"required", "secret", "server", "string", "testing", "undefined", "unknown", "unused",
}

// form is one way in which a secret may be spelled in a text.
type form struct {
	secret string
	// label must come first, and stays.
	label, text string
	// whole is set when text counts only if no letter or digit touches it.
	whole bool
}

func formsOf(secret string, labels []string) []form {
	var forms []form
	distinct := len(secret) >= shortestWord && !slices.Contains(commonValues, strings.ToLower(secret))
	for _, text := range spellings(secret) {
		if distinct {
			forms = append(forms, form{secret: secret, text: text, whole: len(secret) < shortestUnique})
			continue
		}
		for _, label := range labels {
			for _, link := range []string{"=", ":", ": ", " ", `":"`, `": "`, `': '`, `: '`, `\":\"`, `\": \"`} {
				forms = append(forms, form{secret: secret, label: label + link, text: text, whole: true})
			}
		}
	}
	// A key in several lines reaches us line by line, on stderr.
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); line != secret && isKeyLike(line) {
			forms = append(forms, form{secret: secret, text: line})
		}
	}
	return forms
}

// spellings returns a secret as it is, and as the usual encoders of URLs, HTML, source text and JSON write it.
func spellings(secret string) []string {
	query := url.QueryEscape(secret)
	all := []string{
		secret, query, strings.ReplaceAll(query, "+", "%20"), url.PathEscape(secret), url.User(secret).String(),
		html.EscapeString(secret),
	}
	// Python and Node print text between single quotes.
	quoted := unquoted(strconv.Quote(secret))
	single := strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `'`, `\'`).Replace(quoted)
	all = append(all, quoted, single, jsonText(single, false))
	plain := jsonText(secret, false)
	for _, escaped := range []string{plain, jsonText(secret, true), asciiOnly(plain), strings.ReplaceAll(plain, "/", `\/`)} {
		// A tool's text content often holds JSON, which is then escaped twice.
		all = append(all, escaped, jsonText(escaped, false))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func jsonText(text string, escapeHTML bool) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(text) // a string always encodes
	return unquoted(strings.TrimSuffix(out.String(), "\n"))
}

func unquoted(quoted string) string { return quoted[1 : len(quoted)-1] }

func asciiOnly(text string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit > unicode.MaxASCII {
			fmt.Fprintf(&out, `\u%04x`, unit)
		} else {
			out.WriteByte(byte(unit))
		}
	}
	return out.String()
}

// in yields the start and end of each place where the form stands in text.
func (f form) in(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		wanted := f.label + f.text
		for from := 0; ; {
			at := strings.Index(text[from:], wanted)
			if at < 0 {
				return
			}
			at += from
			end := at + len(wanted)
			if f.whole && (endsInWord(text[:at]) || end < len(text) && isAlphanumeric(rune(text[end]))) {
				from = at + 1
				continue
			}
			if !yield(at+len(f.label), end) {
				return
			}
			from = end
		}
	}
}

// endsInWord reports whether text ends in a letter or digit that is not part of an escape: \n, %20 or \u003d.
func endsInWord(text string) bool {
	back := func(n int) rune {
		if n > len(text) {
			return 0
		}
		return rune(text[len(text)-n])
	}
	return isAlphanumeric(back(1)) && back(2) != '\\' && back(3) != '%' && (back(6) != '\\' || back(5) != 'u')
}

func isAlphanumeric(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
