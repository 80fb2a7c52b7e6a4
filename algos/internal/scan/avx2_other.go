//go:build !amd64 || purego

package scan

var avx2SmallKernels = portableSmallKernels

// AVX2 is [Portable] in a build without assembly.
func AVX2(dst *Numbers, text []byte) bool { return Portable(dst, text) }
