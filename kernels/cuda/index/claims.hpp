// A set in which the last value wins, whole.
#pragma once

#include "kernels/cuda/index/plans.hpp"

namespace weft::impl::cuda {

// A row is all that one set of indices moves; it may be one element. Each row of the list claims a
// row of the table, which a key numbers, by a scatter of its own number that keeps the greatest.
// kernels/cuda/index/device/winners.cuh then copies the rows that won.
class Claims {
 public:
  // Whether different values may be set on one element. They are not if the indices are unique, or
  // if all get the same value or row.
  static bool are_needed(const ScatterTask& task);

  Claims(const ScatterTask& task, const DeviceProperties& gpu);

  [[nodiscard]] ClaimEntries entries() const { return entries_; }
  // Of entries that are not sorted.
  [[nodiscard]] int64_t nbytes() const;

  [[nodiscard]] ScatterTask as_scatter(std::byte* entries) const;

  // Sorted entries are the lists of keys and of their `order`.
  [[nodiscard]] KernelPlan plan_winners(const void* entries, const int64_t* order = nullptr) const;

 private:
  void split_axes();
  void number_keys();
  [[nodiscard]] int64_t entry_count() const;
  [[nodiscard]] DType key_dtype() const;
  [[nodiscard]] DType number_dtype() const;

  ScatterTask task_;  // in words, if it only copies
  int word_size_;
  Indexing claiming_;         // the table's offsets are keys, and the list's are claimants' numbers
  IterationSpace keys_;       // with the table's strides
  IterationSpace claimants_;  // with the list's
  IterationSpace row_;        // with both
  ClaimEntries entries_ = ClaimEntries::for_each_key;
};

}  // namespace weft::impl::cuda
