package outdir

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// PrepareInCache is [Prepare] for work on someone else's repository. If path is
// empty, the new folder is under the user's cache directory.
func PrepareInCache(path, label string, files ...string) (Dir, error) {
	if path == "" {
		cache, err := os.UserCacheDir()
		if err == nil {
			path, err = fresh(filepath.Join(cache, "algolab", label+"-"+time.Now().Format("20060102-150405")))
		}
		if err != nil {
			return "", fmt.Errorf("cannot make a folder in the cache directory, so give -out: %w", err)
		}
	}
	return Prepare(path, label, files...)
}
