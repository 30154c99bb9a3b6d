// The instruction sets that Highway compiles a file for, besides one that runs anywhere. Include it
// before <hwy/foreach_target.h>.
#pragma once

#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_AVX3 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))

// Before a plain loop: an output that is also an input must not make it fall back to scalar code.
#ifdef __clang__
#define WEFT_INDEPENDENT_ITERATIONS
#else
#define WEFT_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif
