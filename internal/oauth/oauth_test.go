package oauth_test

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/mcp-conform/mcp-conform/internal/oauth"
)

func TestOAuth(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "oauth")
}

func parse(values ...string) oauth.Challenge {
	return oauth.ParseChallenge(http.Header{"Www-Authenticate": values})
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

type params = map[string]string

var _ = DescribeTable("ParseChallenge",
	func(header []string, want params, flaw string) {
		Expect(parse(header...)).To(Equal(oauth.Challenge{Params: want, Flaw: flaw}))
	},
	Entry("no header", nil, nil, ""),
	Entry("another scheme", []string{`Basic realm="Bearer scope=x"`}, nil, ""),
	Entry("a bare scheme", []string{"bearer"}, params{}, ""),
	Entry("space and case", []string{`Bearer  Scope = "a b" ,, error=invalid_token`}, params{"scope": "a b", "error": "invalid_token"}, ""),
	Entry("among others", []string{`Negotiate YW/Jj==, Bearer scope=a, DPoP scope=b`}, params{"scope": "a"}, ""),
	Entry("in a second header", []string{`Basic realm=x`, `Bearer scope=a`}, params{"scope": "a"}, ""),
	Entry("a URL without quotes", []string{`Bearer m=https://a/b?c=d, scope=a`}, params{"m": "https://a/b?c=d", "scope": "a"}, `the parameter "m" has a value that needs double quotes`),
	Entry("no comma", []string{`Bearer a="1" b="2"`}, params{"a": "1", "b": "2"}, `the parameter "a" is not followed by a comma`),
	Entry("a repeat", []string{`Bearer a="1", A="2"`}, params{"a": "1"}, `the parameter "a" is given twice`),
	Entry("an open quote", []string{`Bearer a="1\`}, params{"a": `1\`}, `the parameter "a" has no closing quote`),
)

func TestAnyQuotedValueComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		realm, scope := rapid.StringMatching(`[a ,="\\]*`).Draw(t, "realm"), rapid.StringMatching(`[a ,="\\]*`).Draw(t, "scope")
		NewGomega(func(message string, _ ...int) { t.Fatal(message) }).
			Expect(parse("Basic realm=" + quote(realm) + ", Bearer scope=" + quote(scope))).To(Equal(oauth.Challenge{Params: params{"scope": scope}}))
	})
}

func FuzzParseChallenge(f *testing.F) {
	for _, seed := range []string{`Bearer a="b", c=d`, `Basic x==, Bearer`, `Bearer ="`, `"`, "Bearer a=\\\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, header string) {
		first := parse(header)
		if first.Params == nil || first.Flaw != "" {
			return
		}
		written := "Bearer "
		for name, value := range first.Params {
			written += name + "=" + quote(value) + ", "
		}
		NewWithT(t).Expect(parse(written)).To(Equal(first))
	})
}

var _ = DescribeTable("Identifies",
	func(resource, endpoint string, want bool) {
		Expect(oauth.Identifies(resource, oauth.Parse(endpoint))).To(Equal(want))
	},
	EntryDescription("%s for %s: %v"),
	Entry(nil, "https://a.example/mcp", "https://a.example/mcp?key=1", true),
	Entry(nil, "HTTPS://A.example:443/mcp/", "https://a.example/mcp", true),
	Entry(nil, "https://a.example", "https://a.example/v1/mcp", true),
	Entry(nil, "http://localhost:80/mcp", "http://127.0.0.1/mcp", true),
	Entry(nil, "https://a.example/m", "https://a.example/mcp", false),
	Entry(nil, "https://a.example/mcp/x", "https://a.example/mcp", false),
	Entry(nil, "https://a.example/mcp#", "https://a.example/mcp", false),
	Entry(nil, "http://a.example/mcp", "https://a.example/mcp", false),
	Entry(nil, "https://a.example.b.example/mcp", "https://a.example/mcp", false),
	Entry(nil, "http://localhost:81/mcp", "http://localhost/mcp", false),
	Entry(nil, "a.example/mcp", "https://a.example/mcp", false),
)

var _ = It("lists the well-known paths in the specification's order", func() {
	Expect(oauth.ResourceMetadataPaths("/")).To(Equal([]string{"/.well-known/oauth-protected-resource"}))
	Expect(oauth.ResourceMetadataPaths("/public/mcp")).To(Equal([]string{"/.well-known/oauth-protected-resource/public/mcp", "/.well-known/oauth-protected-resource"}))
	Expect(oauth.ServerMetadataPaths("/")).To(Equal([]string{"/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"}))
	Expect(oauth.ServerMetadataPaths("/t/")).To(Equal([]string{
		"/.well-known/oauth-authorization-server/t", "/.well-known/openid-configuration/t", "/t/.well-known/openid-configuration",
	}))
})
