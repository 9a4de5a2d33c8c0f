package process

import (
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestProcess(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	RunSpecs(t, "process")
}

var _ = Describe("a Windows shim", func() {
	It("gets its arguments as text", func() {
		Expect(isBatchFile(`npx.CMD`)).To(BeTrue())
		Expect(batchCommandLine(`C:\my tools\npx.cmd`, []string{"-y", "", `a&b`, `\"&x`, `d e\`, "%P%"})).To(Equal(
			`cmd.exe /e:ON /v:OFF /d /s /c ""C:\my tools\npx.cmd" -y "" "a&b" "\\""&x" "d e\\" "%%cd:~,%P%%cd:~,%""`))
	})

	It("is refused a line break", func() {
		Expect(batchCommandLine("a.cmd", []string{"a\nb"})).Error().To(MatchError(ContainSubstring("line break")))
	})
})
