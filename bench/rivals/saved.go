package rivals

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

const (
	savedSuffix  = ".rivals.json"
	savedVersion = 1
	// inputVariable names one more saved input, or a folder of them.
	inputVariable = "RIVALS_INPUT"
)

// A savedFile is an input as lab worst stores it. It serves any problem whose shape still gives that input.
// Where one does not, the type and the rival tell whether the file is stale or is another problem's.
type savedFile struct {
	Version int    `json:"version"`
	Type    string `json:"type"`
	Rival   string `json:"impl"`
	// Digest shows when the shape has changed, so that the recipe gives some other input.
	Digest uint64 `json:"digest"`
	recipe
}

func (j *judge[In, Out]) fileOf(rival int, in *input[In, Out]) savedFile {
	return savedFile{savedVersion, reflect.TypeFor[In]().String(), j.Rivals[rival].Name, in.digest, in.recipe}
}

// A savedInput has the name of its file, which stands for a shape's in a benchmark.
type savedInput[In, Out any] struct {
	name string
	*input[In, Out]
}

// loadSaved returns the problem's inputs that it could read, and an error for the others.
func (j *judge[In, Out]) loadSaved() (all []savedInput[In, Out], err error) {
	paths := savedIn("testdata")
	if more := os.Getenv(inputVariable); strings.HasSuffix(more, savedSuffix) {
		paths = append(paths, more)
	} else if more != "" {
		_, err = os.ReadDir(more)
		paths = append(paths, savedIn(more)...)
	}
	for _, path := range paths {
		in, loadErr := j.load(path)
		if loadErr != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", path, loadErr))
		} else if in != nil {
			name := strings.Join(strings.FieldsFunc(strings.TrimSuffix(filepath.Base(path), savedSuffix), breaksAName), "_")
			all = slices.DeleteFunc(all, func(s savedInput[In, Out]) bool { return s.name == name }) // the variable's wins
			all = append(all, savedInput[In, Out]{name, in})
		}
	}
	return all, err
}

func savedIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // most packages have no testdata
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), savedSuffix) && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// load returns nil for another problem's file.
func (j *judge[In, Out]) load(path string) (*input[In, Out], error) {
	contents, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file savedFile
	if err := json.Unmarshal(bytes.TrimPrefix(contents, []byte("\ufeff")), &file); err != nil {
		return nil, fmt.Errorf("it is not a file of lab worst: %w", err)
	}
	file.file = path
	if file.Version != savedVersion || file.N < 0 {
		return nil, fmt.Errorf("it is not in version %d of the format of lab worst", savedVersion)
	}
	if j.shapeIndex(file.Shape) >= 0 && (file.Edits == nil || j.Edit != nil) {
		if in, err := j.generate(file.recipe); err == nil && in.digest == file.Digest {
			return in, nil
		}
	}
	if file.Type != reflect.TypeFor[In]().String() || j.rivalIndex(file.Rival) < 0 {
		return nil, nil
	}
	return nil, fmt.Errorf("shape %s no longer gives the input that was saved; run lab worst again, or delete the file", file.Shape)
}
