package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcp-conform/mcp-conform/internal/atomicfile"
)

// Files says where a recording goes.
type Files struct {
	Scenario, Mock string
	// Overwrite allows files that are there already to be replaced.
	Overwrite bool
}

// MockBeside returns the usual path of the mock that goes with a scenario.
func MockBeside(scenario string) string {
	return strings.TrimSuffix(scenario, filepath.Ext(scenario)) + ".mock.yaml"
}

func (f Files) title() string {
	return "Recorded " + strings.TrimSuffix(filepath.Base(f.Scenario), filepath.Ext(f.Scenario))
}

// check leaves no file behind: a host may start us once just to look, and then again.
func (f Files) check() error {
	scenario, _ := filepath.Abs(f.Scenario) // with no working folder, creating them fails below
	if mock, _ := filepath.Abs(f.Mock); mock == scenario {
		return fmt.Errorf("the scenario and the mock cannot both go to %s", f.Mock)
	}
	for _, path := range []string{f.Scenario, f.Mock} {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return fmt.Errorf("%s is a folder; give the path of a file", path)
		}
		switch err := create(path); {
		case err == nil:
			_ = os.Remove(path) // we made it a moment ago
		case !errors.Is(err, fs.ErrExist):
			return err
		case !f.Overwrite:
			return fmt.Errorf("%s exists: choose another name, or replace it with --force", path)
		}
	}
	return nil
}

func create(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return file.Close()
}

// claim makes the files ours. If something has taken a name since the check, such as a second
// proxy that the same host started, it uses numbered names.
func (f Files) claim() (Files, error) {
	for claimed, n := f, 2; !f.Overwrite; n++ {
		err := create(claimed.Scenario)
		if err == nil {
			if err = create(claimed.Mock); err == nil {
				return claimed, nil
			}
			_ = os.Remove(claimed.Scenario) // we made it a moment ago
		}
		if !errors.Is(err, fs.ErrExist) {
			return Files{}, err
		}
		claimed.Scenario = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(f.Scenario, filepath.Ext(f.Scenario)), n, filepath.Ext(f.Scenario))
		claimed.Mock = MockBeside(claimed.Scenario)
	}
	return f, nil
}

func (f Files) write(scenario, mock []byte) error {
	return errors.Join(atomicfile.Write(f.Scenario, scenario), atomicfile.Write(f.Mock, mock))
}
