#pragma once

#include <algorithm>

#include "kernels/common/backend.hpp"
#include "kernels/cpu/engine/tuning.hpp"
#include "kernels/support/small_vector.hpp"

namespace weft::impl::cpu {

// A best-fit free list of mapped pages. A request takes the start of a range, and neighbouring
// ranges coalesce, so one size can serve another. The owner does the locking.
class PageShelf {
 public:
  [[nodiscard]] uint64_t nbytes() const { return nbytes_; }

  // Null if no range is that long.
  std::byte* take(uint64_t nbytes) {
    int best = -1;
    for (int i = 0; i < ranges_.size(); ++i) {
      if (ranges_[i].nbytes >= nbytes && (best < 0 || ranges_[i].nbytes <= ranges_[best].nbytes)) {
        best = i;
      }
    }
    return best >= 0 ? take_front(best, nbytes).data : nullptr;
  }

  // Calls `discard` on whatever there is no room for.
  template <class Discard>
  void put(Block range, const Discard& discard) {
    for (int i = ranges_.size() - 1; i >= 0; --i) {
      const Block other = ranges_[i];
      if (other.data + other.nbytes == range.data || range.data + range.nbytes == other.data) {
        take_front(i, other.nbytes);
        range = {std::min(range.data, other.data), range.nbytes + other.nbytes};
      }
    }
    if (ranges_.size() == engine_tuning::k_most_idle_ranges) {
      discard(take_front(0, ranges_[0].nbytes));
    }
    ranges_.push_back(range);
    nbytes_ += range.nbytes;
  }

  // Discards the oldest pages until at most `kept` bytes, a number of whole pages, are left.
  template <class Discard>
  void shrink_to(uint64_t kept, const Discard& discard) {
    while (nbytes_ > kept) {
      discard(take_front(0, std::min(ranges_[0].nbytes, nbytes_ - kept)));
    }
  }

 private:
  Block take_front(int index, uint64_t nbytes) {
    Block& range = ranges_[index];
    const Block start{range.data, nbytes};
    range = {range.data + nbytes, range.nbytes - nbytes};
    if (range.nbytes == 0) {
      ranges_.erase(index);
    }
    nbytes_ -= nbytes;
    return start;
  }

  SmallVector<Block, engine_tuning::k_most_idle_ranges> ranges_;  // oldest first
  uint64_t nbytes_ = 0;
};

}  // namespace weft::impl::cpu
