package contest

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/cli/command"
)

// outputEndings mark the answers and logs that judges, and the lab, keep beside inputs.
var outputEndings = []string{".out", ".ans", ".a", ".err"}

// UsersFiles returns the file at path, or the inputs in the folder at path.
func UsersFiles(p *problem.Problem, path string, note func(remark string)) ([]File, error) {
	paths := []string{path}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		paths, err = inputsIn(path, note)
		if err != nil {
			return nil, err
		}
	}
	var files []File
	for _, path := range paths {
		files = append(files, File{name: path, kind: usersFile, load: func() (contents, error) { return read(p, path, note) }})
	}
	return files, nil
}

func read(p *problem.Problem, path string, note func(remark string)) (contents, error) {
	text, name, err := command.ReadFile(path)
	if err != nil {
		return contents{}, err
	}
	var cases []problem.Input
	err = p.Read(bytes.NewReader(text), problem.ReadOptions{Name: name, Note: note}, func(input problem.Input) error {
		cases = append(cases, input)
		return nil
	})
	if err == nil && len(cases) == 0 {
		err = fmt.Errorf("%s has no cases to try", name)
	}
	// Reading again lets a fault be reported with its line and column.
	validate := func() ([]problem.Input, error) {
		return p.ReadValid(bytes.NewReader(text), problem.ReadOptions{Name: name})
	}
	return contents{cases, validate}, err
}

// inputsIn returns the .in files under a folder, or if there are none, every file
// that is not an output. The shortest come first.
func inputsIn(folder string, note func(remark string)) ([]string, error) {
	lengths := map[string]int64{}
	var marked, others []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		path, ending := filepath.Join(folder, name), strings.ToLower(filepath.Ext(name))
		isHidden := strings.HasPrefix(entry.Name(), ".")
		if isHidden && entry.IsDir() {
			return fs.SkipDir
		}
		if isHidden || entry.IsDir() || slices.Contains(outputEndings, ending) {
			return nil
		}
		if info, err := os.Stat(path); err == nil { // if not, reading it will say why
			lengths[path] = info.Size()
		}
		if ending == ".in" {
			marked = append(marked, path)
		} else {
			others = append(others, path)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("the folder %s: %w", folder, err)
	}
	inputs := marked
	if len(marked) == 0 {
		inputs = others
	} else if len(others) > 0 {
		note(fmt.Sprintf("trying only the .in files, and not %s such as %s", count(len(others), "other file"), others[0]))
	}
	if len(inputs) == 0 {
		return nil, fmt.Errorf("the folder %s has no inputs to try", folder)
	}
	slices.SortStableFunc(inputs, func(a, b string) int { return cmp.Compare(lengths[a], lengths[b]) })
	return inputs, nil
}
