//go:build ignore

package testing

import "time"

// labCPUTime is 0 on Windows, which counts it in steps of 16 ms.
func labCPUTime() time.Duration { return 0 }
