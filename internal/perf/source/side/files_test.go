package side

import (
	"crypto/sha256"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/algolab/algolab/internal/perf/source/checkout"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

func TestAFingerprintCoversWhatMayBeRead(t *testing.T) {
	// Each revision has its name in the file corpus/changed.
	fingerprint := func(revision, file string, isProgram bool) Fingerprint {
		s := &Side{Tree: checkout.InPlace(t.TempDir())}
		s.Revision.Hash = revision
		if err := os.CopyFS(s.Tree.Root, fstest.MapFS{"same": {}, "corpus/changed": {Data: []byte(revision)}}); err != nil {
			t.Fatal(err)
		}
		in := &inputs{s, sha256.New(), map[string]bool{}}
		in.add([]gotest.Read{{Path: s.Path(file), Program: isProgram}})
		return Fingerprint(in.hash.Sum(nil))
	}
	for _, c := range []struct {
		file               string
		isProgram, differs bool
	}{
		{file: "same"},
		{file: "missing"},
		{file: "corpus/changed", differs: true},
		{file: "corpus", differs: true},
		{file: "same", isProgram: true, differs: true},
	} {
		if differs := fingerprint("old", c.file, c.isProgram) != fingerprint("new", c.file, c.isProgram); differs != c.differs {
			t.Errorf("%+v: differs is %v", c, differs)
		}
	}
}

func TestAFolderThatIsReadStandsForItsFiles(t *testing.T) {
	var sides [2]*Side
	for i, contents := range []string{"old", "new"} {
		sides[i] = &Side{Tree: checkout.InPlace(t.TempDir())}
		if err := os.CopyFS(sides[i].Tree.Root, fstest.MapFS{"corpus/first": {}, "corpus/second": {Data: []byte(contents)}}); err != nil {
			t.Fatal(err)
		}
	}
	for read, want := range map[string][]string{"corpus": {"corpus/second"}, "corpus/second": {"corpus/second"}, "corpus/first": nil} {
		if got := Differing(sides, sides[1].Path(read)); !slices.Equal(got, want) {
			t.Errorf("%s: %q", read, got)
		}
	}
}
