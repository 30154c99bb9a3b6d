// Sorting plain unsigned words in place. Long runs are shared among the threads.
#pragma once

#include <hwy/base.h>

#include <cstdint>

namespace weft::impl::cpu {

// Ordered by `hi`, then by `lo`.
using WordPair = hwy::uint128_t;

void sort_words(uint8_t* words, int64_t count);
void sort_words(uint16_t* words, int64_t count);
void sort_words(uint32_t* words, int64_t count);
void sort_words(uint64_t* words, int64_t count);
void sort_words(WordPair* words, int64_t count);

}  // namespace weft::impl::cpu
