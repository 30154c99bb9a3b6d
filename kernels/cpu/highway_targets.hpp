// The instruction sets that Highway compiles a file for, besides one that runs anywhere. Include it
// before <hwy/foreach_target.h>.
#pragma once

#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_AVX3 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
