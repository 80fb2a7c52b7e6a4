//go:build unix

package checkout

import (
	"os"
	"path/filepath"
	"testing"
)

func TestEditsStayInTheCopy(t *testing.T) {
	t.Parallel()
	f := setUp(t, `mkdir -p ../outside/deep real; echo theirs | tee ../outside/deep/a ../outside/deep/b ../outside/deep/c real/f
		ln -s "$PWD/../outside" outward; ln -s ../outside/deep/a link; ln -s real inward; echo true > script; chmod +x script`)
	defer f.staysUnchanged()()
	tree := f.copy(workingTree)
	for _, name := range []string{"link", "outward/deep/a", "inward/f", "new/folder/f", "script"} {
		must(t, tree.WriteFile(name, []byte("true")))
		checkFiles(t, tree, files{name: "true"})
	}
	empty := InPlace(t.TempDir())
	must(t, tree.Take(empty, "outward/deep/b"))
	checkFiles(t, tree, files{"outward/deep/b": absent, "outward/deep/c": "theirs", "real/f": "theirs"})
	shell(t, tree.Root, "./script")
	for name, tree := range map[string]*Tree{"../outside/deep/c": tree, f.Root + "/real/f": tree, "": tree, "real": tree, "real/f": InPlace(f.Root)} {
		if tree.WriteFile(name, nil) == nil || name != "real" && tree.Take(empty, name) == nil {
			t.Errorf("%q was changed", name)
		}
	}
}

func TestRelative(t *testing.T) {
	home := t.TempDir()
	root, alias := filepath.Join(home, "root"), filepath.Join(home, "alias")
	must(t, os.Mkdir(root, 0o777))
	must(t, os.Symlink(root, alias))
	must(t, os.Symlink(home, filepath.Join(root, "link")))
	for _, tree := range []*Tree{InPlace(root), InPlace(alias)} {
		for abs, want := range map[string]string{
			root: ".", root + "/a/../b/c": "b/c", alias + "/b/c": "b/c", alias + "/link/f": "link/f", root + "2/a": "", home: "", "b": "",
		} {
			if got, inside := tree.Relative(abs); got != want || inside != (want != "") {
				t.Errorf("%s is %q, %v from %s", abs, got, inside, tree.Root)
			}
		}
	}
}
