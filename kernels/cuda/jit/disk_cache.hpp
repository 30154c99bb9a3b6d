#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "kernels/cuda/jit/cache_folder.hpp"
#include "kernels/support/descriptor.hpp"
#include "kernels/support/digest.hpp"

namespace weft::impl::cuda {

// Byte strings by key, in a folder. Any number of processes may use it
// at once, with no lock. A folder or an entry that cannot be used behaves as if it were empty.
class DiskCache {
 public:
  explicit DiskCache(const CacheSettings& settings);

  [[nodiscard]] std::optional<std::string> read(const Digest& key) const;
  void write(const Digest& key, std::string_view payload) const;

 private:
  void account_for(uint64_t nbytes) const;
  // Removes the entries used longest ago if room is short, and returns the blocks that are left.
  [[nodiscard]] uint64_t evict() const;

  uint64_t limit_;  // in bytes
  Descriptor folder_;
};

}  // namespace weft::impl::cuda
