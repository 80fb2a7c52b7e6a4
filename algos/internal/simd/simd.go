// Package simd says whether the assembly kernels can run.
package simd

// AVX2 reports whether the kernels were built in and this CPU has their
// instructions. It is false under the purego build tag.
var AVX2 = detect()
