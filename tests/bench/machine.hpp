// The device under test, and access to its memory that does not go through Weft.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tests/bench/handles.hpp"

namespace weft::bench {

// The default device and its default stream, opened on first use.
const WeftDevice* device();
const WeftStream* stream();
bool on_gpu();

// The number of elements in a large array: 2^28 on a GPU and 2^24 on the CPU, unless set.
std::int64_t large_size();
void set_large_size(std::int64_t size);

// Whether the targets apply: they are stated for a GPU and 2^28 elements.
bool targets_apply();

// The side of a square of large_size() elements.
std::int64_t square_side();

ArrayPtr empty_array(WeftDType dtype, const Extents& shape);

// These are ordered on stream(). Only read_element() waits.
void copy_memory(void* to, const void* from, std::size_t nbytes);
void fill_random(void* data, WeftDType dtype, std::int64_t count, std::uint64_t seed);
double read_element(const void* data, WeftDType dtype, std::int64_t index);

}  // namespace weft::bench
