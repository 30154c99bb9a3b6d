// What Linux says about the processor and memory that this process has.
#pragma once

#include <cstdint>
#include <string>

namespace weft::impl {

std::string processor_name();

// Both are capped by the control group.
uint64_t total_memory();
uint64_t available_memory();

// In bytes; 0 if unknown.
uint64_t first_level_cache_size();
uint64_t last_level_cache_size();

}  // namespace weft::impl
