#pragma once

#include <algorithm>
#include <vector>

#include "kernels/common/backend.hpp"

namespace weft::impl {

// Copies of blocks of host memory, to undo work with. They are not counted by the pool.
class Snapshot {
 public:
  void add(Block block) {
    copies_.push_back({block.data, {block.data, block.data + block.nbytes}});
  }

  void restore() const {
    for (const Copy& copy : copies_) {
      std::ranges::copy(copy.bytes, copy.origin);
    }
  }

 private:
  struct Copy {
    std::byte* origin;
    std::vector<std::byte> bytes;
  };

  std::vector<Copy> copies_;
};

}  // namespace weft::impl
