package official_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/mcp-conform/mcp-conform/conformance/result"
	"github.com/mcp-conform/mcp-conform/internal/official"
	"github.com/mcp-conform/mcp-conform/internal/spec"
	"github.com/mcp-conform/mcp-conform/internal/testenv"
)

func TestOfficial(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "official")
}

var _ = Describe("the official scenarios", func() {
	It("are told apart by role", func() {
		Expect(official.Checks(result.Server, "ping")).To(ContainElement("ping.answered"))
		Expect(official.Checks(result.Client, "ping")).To(BeEmpty())
		Expect(official.Has("tools_call")).To(BeTrue())
		Expect(official.Has("tools-call")).To(BeFalse())
	})

	It("each come once, with checks of their role", func() {
		for _, scenario := range official.Scenarios() {
			Expect(official.Checks(scenario.Role, scenario.Name)).To(SatisfyAll(Equal(scenario.Checks), Not(BeEmpty())), scenario.Name)
			for _, id := range scenario.Checks {
				Expect(spec.Builtin().Find(id)).To(HaveField("Roles", ContainElement(scenario.Role)), scenario.Name)
			}
		}
	})

	It("are all in the docs, which UPDATE_GOLDEN=1 rewrites", func() {
		const marker = "<!-- The rest is generated from internal/official: UPDATE_GOLDEN=1 go test ./internal/official -->\n"
		path := testenv.Root("docs", "from-the-official-suite.md")
		page, err := os.ReadFile(path)
		Expect(err).NotTo(HaveOccurred())
		written, _, _ := strings.Cut(string(page), marker)
		want := written + marker + table("Servers", result.Server) + table("Clients", result.Client)
		if os.Getenv("UPDATE_GOLDEN") != "" {
			Expect(os.WriteFile(path, []byte(want), 0o600)).To(Succeed())
		}
		Expect(os.ReadFile(path)).To(BeEquivalentTo(want))
	})
})

func table(title string, role result.Role) string {
	var rows []string
	for _, scenario := range official.Scenarios() {
		if scenario.Role == role {
			rows = append(rows, fmt.Sprintf("| `%s` | `%s` |\n", scenario.Name, strings.Join(scenario.Checks, "`, `")))
		}
	}
	slices.Sort(rows)
	return "\n### " + title + "\n\n| Scenario | Checks |\n| --- | --- |\n" + strings.Join(rows, "")
}
