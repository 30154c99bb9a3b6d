// Sorting plain unsigned words in place, by Highway's vectorised quicksort (vqsort). A long run is
// first partitioned among the threads about sampled medians. Long runs of 1- and 2-byte words take
// a counting sort.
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
