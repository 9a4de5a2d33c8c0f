//go:build unix

package atomicfile_test

import (
	"io"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/mcp-conform/mcp-conform/internal/atomicfile"
)

func TestAtomicfile(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "atomicfile")
}

var _ = Describe("Write", func() {
	var dir, path string
	fresh := []byte("the new text")

	BeforeEach(func() {
		dir = GinkgoT().TempDir()
		path = filepath.Join(dir, "file")
		Expect(os.WriteFile(path, []byte("old"), 0o600)).To(Succeed())
	})

	It("keeps the mode, and writes through a link, even to a new file", func() {
		for _, target := range []string{"file", "folder/new"} {
			link := filepath.Join(dir, "to-"+filepath.Base(target))
			Expect(os.Symlink(target, link)).To(Succeed())
			Expect(atomicfile.Write(link, fresh)).To(Succeed())
			Expect(os.Readlink(link)).To(Equal(target))
			Expect(os.ReadFile(filepath.Join(dir, target))).To(Equal(fresh))
		}
		Expect(os.Stat(path)).To(HaveField("Mode()", os.FileMode(0o600)))
	})

	It("leaves the old file, and nothing else, when the write is cut short", func() {
		var limit syscall.Rlimit
		Expect(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit)).To(Succeed())
		Expect(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 4 << 20, Max: limit.Max})).To(Succeed())
		err := atomicfile.Write(path, make([]byte, 5<<20))
		Expect(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)).To(Succeed())
		Expect(err).To(MatchError("cannot write " + path + ": file too large"))
		Expect(os.ReadFile(path)).To(BeEquivalentTo("old"))
		Expect(os.ReadDir(dir)).To(HaveLen(1))
	})

	It("writes into a pipe", func() {
		reader, writer, err := os.Pipe()
		Expect(err).NotTo(HaveOccurred())
		defer reader.Close()
		Expect(atomicfile.Write("/dev/fd/"+strconv.Itoa(int(writer.Fd())), fresh)).To(Succeed())
		Expect(writer.Close()).To(Succeed())
		Expect(io.ReadAll(reader)).To(Equal(fresh))
	})

	It("adds to a file that is our own stdout", func() {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		Expect(err).NotTo(HaveOccurred())
		defer file.Close()
		os.Stdout, file = file, os.Stdout
		err = atomicfile.Write(path, fresh)
		os.Stdout = file
		Expect(err).NotTo(HaveOccurred())
		Expect(os.ReadFile(path)).To(BeEquivalentTo("oldthe new text"))
	})
})
