// A way round a slow instruction. Highway's AVX-512 sort of 32-bit words compresses them straight
// to memory, which makes it ten times slower on a Zen 4 than its AVX2 sort.
#pragma once

#include <cstdint>

namespace weft::impl::cpu {

// Sorts on this thread, if the processor is such a one; otherwise it returns false.
bool try_avx2_sort(uint32_t* words, int64_t count);

}  // namespace weft::impl::cpu
