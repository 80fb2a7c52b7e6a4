package cmd_test

import (
	"path/filepath"
	"regexp"
	"testing"
)

func wrongSource(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("testdata", "wrong", "sources", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func needSlowTools(t *testing.T, tools ...string) {
	t.Helper()
	if testing.Short() {
		t.Skip("starts a compiler")
	}
	needTools(t, tools...)
}

// The names are awkward on purpose, and the Java class is not named as its file is.
func TestStressBuildsSourceFiles(t *testing.T) {
	for _, source := range []struct{ tool, name, text string }{
		{"gcc", "-my sol's.c", "#include <stdio.h>\nint main(void) { puts(\"2\\n4\"); }"},
		{"go", "a.go", "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(\"2\\n4\\n\") }"},
		{"rustc", "a.v2.rs", `fn main() { println!("2\n4"); }`},
		{"javac", "a.java", "\uFEFF" + `public class Main { public static void main(String[] a) { System.out.println("2\n4"); } }`},
		{"python3", "a.py", `print("2\n4")`},
	} {
		t.Run(source.tool, func(t *testing.T) {
			needSlowTools(t, source.tool)
			t.Parallel()
			dir := folderWith(t, map[string]string{source.name: source.text, "grid": smallGrid})
			stressIn(t, dir, 0, "jelly", "-input", "grid", "-timeout", "1m", "-exec", source.name).
				says("^(build|run): "+regexp.QuoteMeta(source.tool)+" ", "^ok: ")
			if left, _ := filepath.Glob(filepath.Join(dir, "*")); len(left) != 2 {
				t.Errorf("the folder now has %q", left)
			}
		})
	}
}

func TestStressShowsACompileError(t *testing.T) {
	needSlowTools(t, "gcc", "python3")
	dir := folderWith(t, map[string]string{"a.c": "int main(void) { return missing; }", "a.py": "def f(:"})
	stressIn(t, dir, 3, "jelly", "-exec", "a.py").says(`^lab: a.py does not compile:$`, `^SyntaxError: `)
	stressIn(t, dir, 3, "jelly", "-exec", "a.c").says(`^lab: a.c does not compile:$`, `^a.c:1:\d+: error: .*missing`)
}

func TestStressKeepsPythonsRecursionLimit(t *testing.T) {
	needSlowTools(t, "python3")
	dir := folderWith(t, map[string]string{"a.py": "def f(n): return n and f(n - 1)\nf(5000)", "grid": smallGrid})
	stressIn(t, dir, 1, "jelly", "-input", "grid", "-timeout", "1m", "-exec", "a.py").says("^  RecursionError: ")
}
