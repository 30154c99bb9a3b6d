#pragma once

#include <cmath>
#include <numeric>
#include <vector>

#include "kernels/cpu/search/bisect.hpp"
#include "kernels/cpu/search/tuning.hpp"

namespace weft::impl::cpu {

// Shortens the search among uneven edges. Even cells are laid over them, and a sample is compared
// only with as many edges as the fullest cell has. Edges that are out of order give wrong bins, but
// valid ones.
template <class T>
class EdgeGrid {
 public:
  // There are `bins` + 1 edges, which must outlive it.
  EdgeGrid(const T* edges, int64_t bins, int64_t samples) : inner_(edges + 1), reach_(bins - 1) {
    const int64_t cells =
        std::min({bins * search_tuning::k_cells_per_bin, search_tuning::k_most_cells,
                  samples / search_tuning::k_least_samples_per_cell});
    const int64_t inner_count = bins - 1;
    if (inner_count < 2 || cells < 2 || bins > samples) {
      return;
    }
    // The outer edges are left out, since they are often infinite.
    low_ = static_cast<Real>(inner_[0]);
    last_cell_ = static_cast<Real>(cells - 1);
    scale_ = last_cell_ / (static_cast<Real>(inner_[inner_count - 1]) - low_);
    if (!std::isnormal(scale_)) {
      return;
    }
    starts_.resize(cells);
    for (int64_t edge = 0; edge < inner_count; ++edge) {
      ++starts_[cell_of(inner_[edge])];
    }
    reach_ = std::ranges::max(starts_);
    std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), int64_t{0});
    for (int64_t& start : starts_) {
      start = std::min(start, inner_count - reach_);
    }
  }

  // A sample outside the edges gets the first or the last bin.
  void find_bins(const T* samples, int64_t* bins, int64_t count) const {
    const auto passes = [samples, inner = inner_](int64_t edge, int64_t i) {
      return inner[edge] <= samples[i];
    };
    if (starts_.empty()) {
      bisect_all(0, reach_, bins, count, passes);
      return;
    }
    for (int64_t i = 0; i < count; ++i) {
      bins[i] = cell_of(samples[i]);
    }
    for (int64_t i = 0; i < count; ++i) {
      bins[i] = starts_[bins[i]];
    }
    bisect_in_step(reach_, bins, 0, count, passes);
  }

 private:
  using Real = std::conditional_t<std::is_same_v<T, float>, float, double>;

  // However it rounds, it never falls as the value rises. So edges in lower cells are below a
  // sample, and those in higher cells above it.
  [[nodiscard]] int cell_of(T value) const {
    const Real place = (static_cast<Real>(value) - low_) * scale_;
    return static_cast<int>(std::min(place > 0 ? place : 0, last_cell_));
  }

  const T* inner_;
  int64_t reach_;  // how many edges a search covers
  Real low_ = 0;
  Real scale_ = 0;
  Real last_cell_ = 0;
  std::vector<int64_t> starts_;  // of each cell's search; empty if there is no grid
};

}  // namespace weft::impl::cpu
