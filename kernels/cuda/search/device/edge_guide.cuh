#pragma once

#include "kernels/cuda/device/walk.cuh"

namespace weft::impl::cuda::device {

// A guide table, for indexed search. It splits the span of any edges into even cells, and says
// which bins each cell meets. A greater value is never in a lower cell, and nothing else about the
// arithmetic matters.
template <class Value, class Bin>
class EdgeGuide {
 public:
  // The outer edges are left out of the span, since they are often infinite.
  WEFT_DEVICE_FUNCTION EdgeGuide(const Value* edges, Bin bins, Bin* first_bins, int cells)
      : edges_(edges),
        bins_(bins),
        first_bins_(first_bins),
        low_(static_cast<Real>(edges[1])),
        scale_(static_cast<Real>(cells) / (static_cast<Real>(edges[bins - 1]) - low_)),
        last_cell_(static_cast<Real>(cells - 1)) {}

  // For each cell, and the one after the last.
  WEFT_DEVICE_FUNCTION void describe(int cell) const {
    Bin first = 0;
    for (Bin count = bins_; count > 1;) {
      const Bin half = count / 2;
      first += cell_of(edges_[first + half]) < cell ? half : 0;
      count -= half;
    }
    first_bins_[cell] = first;
  }

  // The searches go in step, so that their loads are in flight together.
  template <int Count>
  WEFT_DEVICE_FUNCTION void find(const Value* samples, Bin* bins) const {
    Bin counts[Count];
    Bin most = 0;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const Bin* bounds = first_bins_ + cell_of(samples[i]);
      bins[i] = bounds[0];
      counts[i] = bounds[1] - bounds[0] + 1;
      most = max(most, counts[i]);
    }
    for (; most > 1; most -= most / 2) {
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        const Bin half = counts[i] / 2;
        bins[i] += half > 0 && edges_[bins[i] + half] <= samples[i] ? half : 0;
        counts[i] -= half;
      }
    }
  }

 private:
  using Real = decltype(scalar::Float<Value> ? Value() : 0.0F);

  // NaN, as from an empty or infinite span, gives 0.
  WEFT_DEVICE_FUNCTION int cell_of(Value value) const {
    return static_cast<int>(
        fmin(fmax((static_cast<Real>(value) - low_) * scale_, Real{0}), last_cell_));
  }

  const Value* edges_;
  Bin bins_;
  Bin* first_bins_;
  Real low_;
  Real scale_;
  Real last_cell_;
};

}  // namespace weft::impl::cuda::device
