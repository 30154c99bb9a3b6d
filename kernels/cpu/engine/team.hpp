#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <vector>

#include "kernels/common/dims.hpp"
#include "kernels/cpu/engine/parallel.hpp"
#include "kernels/cpu/engine/tuning.hpp"

namespace weft::impl::cpu {

// A worker for each thread, for work that needs memory of its own. All are made before any starts,
// so that running out of memory leaves no result half written.
template <class Worker>
class Team {
 public:
  // For `count` items, of which `grain` or fewer are not worth splitting. make() gives a
  // unique_ptr.
  template <class Make>
  Team(int64_t count, int64_t grain, const Make& make)
      : grain_(std::max<int64_t>(grain, 1)),
        workers_(std::clamp<int64_t>(ceil_divide(count, grain_), 1, thread_count())) {
    std::ranges::generate(workers_, make);
  }

  [[nodiscard]] int64_t size() const { return std::ssize(workers_); }

  // Calls body(worker, item) for the items from `begin` up to `end`.
  template <class Body>
  void for_each(int64_t begin, int64_t end, const Body& body) const {
    const int64_t share =
        std::max(grain_, (end - begin) / (engine_tuning::k_chunks_per_worker * size()));
    std::atomic<int64_t> next = begin;
    // Whoever runs several workers' calls leaves no items for any but the first.
    parallel_for(size(), 1, [&](int64_t worker, int64_t /*last*/) {
      for (int64_t first = 0; (first = next.fetch_add(share)) < end;) {
        for (int64_t item = first; item < std::min(first + share, end); ++item) {
          body(*workers_[worker], item);
        }
      }
    });
  }

 private:
  int64_t grain_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace weft::impl::cpu
