package compiled

import (
	"context"
	"slices"
	"strings"
)

// GoFiles returns the import path of each Go file in a package's test binary, by absolute path.
// External tests have that of their package.
func (m Module) GoFiles(ctx context.Context, tested string) (map[string]string, error) {
	packages, _, err := m.list(ctx, "ImportPath,Dir,GoFiles,CgoFiles", "-deps", "-test", tested)
	files := map[string]string{}
	for _, p := range packages {
		path, _, _ := strings.Cut(p.ImportPath, " ")
		switch path {
		case tested + ".test": // the generated main package
			continue
		case tested + "_test":
			path = tested
		}
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
			files[absolute(p.Dir, name)] = path
		}
	}
	return files, err
}
