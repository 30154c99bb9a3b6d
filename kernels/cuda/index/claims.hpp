// A set in which the last value wins, whole.
#pragma once

#include "kernels/cuda/index/plans.hpp"

namespace weft::impl::cuda {

// A row is all that one set of indices moves; it may be one element. Each row of the list claims a
// row of the table, which a key numbers, by a scatter of its own number that keeps the greatest.
// kernels/cuda/device/winners.cuh then copies the rows that won.
class Claims {
 public:
  // Whether different values may be set on one element.
  static bool are_needed(const ScatterTask& task);

  explicit Claims(const ScatterTask& task);

  // Of the entries that hold the claims.
  [[nodiscard]] int64_t nbytes() const;

  // With few claimants for the keys, entries are found by hashing. Otherwise each key has its own,
  // which must start as 0.
  [[nodiscard]] bool are_hashed() const { return are_hashed_; }
  [[nodiscard]] ScatterTask as_scatter(std::byte* entries) const;

  [[nodiscard]] KernelPlan plan_winners(const void* entries) const;

 private:
  void split_axes();
  void number_keys();
  [[nodiscard]] int64_t entry_count() const;
  [[nodiscard]] DType number_dtype() const;

  ScatterTask task_;  // in words, if it only copies
  int word_size_;
  Indexing claiming_;         // the table's offsets are keys, and the list's are claimants' numbers
  IterationSpace keys_;       // with the table's strides
  IterationSpace claimants_;  // with the list's
  IterationSpace row_;        // with both
  bool are_hashed_ = false;
};

}  // namespace weft::impl::cuda
