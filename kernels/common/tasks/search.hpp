// Tasks that look values up: in a row of bins, a sorted array or a hash table.
#pragma once

#include "kernels/common/range_report.hpp"
#include "kernels/common/tasks/elementwise.hpp"
#include "kernels/scalar/binning.hpp"

namespace weft::impl {

// Sets each bin's total from the samples that fall in it.
struct HistogramTask {
  // The program gives the samples: int64 for Binning::index, float32 or float64 for Binning::even,
  // and one of those or uint64 for Binning::edges. It has no output. Its weights are not bool; if
  // the tally takes none, they are the first input again.
  ElementwiseTask samples;
  Binning binning = Binning::index;
  Tally tally = Tally::count;
  int64_t bins = 0;                  // may be 0 for Binning::index
  const std::byte* edges = nullptr;  // bins + 1 of the samples' dtype, side by side
  EvenSpacing spacing{};
  std::byte* totals = nullptr;  // side by side, of total_dtype(tally)
  bool all_have_bins = false;   // whether no sample of Binning::index can lie outside them
  // For a sample of Binning::index that does, or for edges that are not in order.
  RangeReport report{};

  [[nodiscard]] bool is_weighted() const {
    return tally == Tally::integer_weights || tally == Tally::float_weights;
  }
};

constexpr DType total_dtype(Tally tally) {
  if (tally == Tally::presence) {
    return DType::boolean;
  }
  return tally == Tally::float_weights ? DType::float64 : DType::int64;
}

// Looks for each value of a program in a sorted array of the same dtype, which is not bool.
struct SearchTask {
  ElementwiseTask queries;  // its output is bool for Answer::contains, else int64
  const std::byte* sorted = nullptr;
  int64_t stride = 1;
  int64_t length = 0;  // 1 or more
  Answer answer = Answer::below;
};

// Gives each distinct key a slot of a hash table. Which one may change from run to run.
struct HashTask {
  static constexpr int k_extra_words = 2;

  Operand keys{};  // uint32 or uint64
  int64_t stride = 1;
  int64_t length = 0;
  // Words of the keys' dtype, which start as zeros: 2^slot_bits slots for keys other than zero, one
  // that is set to 1 for zero, and a last word that is set if the keys were, or seemed, too many.
  // The task may then stop early.
  std::byte* table = nullptr;
  int slot_bits = 0;
  int32_t* slots = nullptr;  // the slot of each element; may be null
};

}  // namespace weft::impl
