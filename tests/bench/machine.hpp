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

// The number of elements that the transfers move: 2^28, unless set.
std::int64_t large_size();
void set_large_size(std::int64_t size);

ArrayPtr empty_array(WeftDType dtype, const Extents& shape);

// These are ordered on stream(). Only read_element() waits.
void copy_memory(void* to, const void* from, std::size_t nbytes);
void fill_random(float* data, std::int64_t count, std::uint64_t seed);
float read_element(const void* data, std::int64_t index);

}  // namespace weft::bench
