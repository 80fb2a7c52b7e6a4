package cmdline

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// replaceFile writes a new file beside an old one, and gives it the old one's name only once it is whole.
func replaceFile(path string, contents []byte) error {
	old, err := os.Stat(path)
	if err != nil || !old.Mode().IsRegular() { // nothing to lose, or a device or a pipe
		return os.WriteFile(path, contents, 0o666)
	}
	if err := replaceRegular(path, old.Mode().Perm(), contents); err != nil {
		return fmt.Errorf("%s is unchanged: %w", path, err)
	}
	return nil
}

func replaceRegular(path string, mode os.FileMode, contents []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	// A rename would replace even a file that is read-only.
	probe, err := os.OpenFile(target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	probe.Close()

	draft, err := os.OpenFile(filepath.Join(filepath.Dir(target), ".draft-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(contents)
	if err := errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), target)
}
