#pragma once

#include <atomic>
#include <span>

#include "kernels/common/tasks/sort.hpp"
#include "kernels/cpu/engine/parallel.hpp"
#include "kernels/cpu/sort/keys.hpp"
#include "kernels/cpu/sort/sort_words.hpp"
#include "kernels/cpu/sort/tuning.hpp"
#include "kernels/cpu/sort/workspace.hpp"
#include "kernels/scalar/sort_key.hpp"

namespace weft::impl::cpu {

// Sorts the values of one row as keys, in their destination. Equal keys stand for equal bits, but
// for zeros and NaNs, which are put back in their first order.
template <class Key>
class ValueSort {
 public:
  ValueSort(const SortTask& row, const KeyCodec<Key>& codec, Workspace& workspace)
      : codec_(codec),
        workspace_(workspace),
        input_(reinterpret_cast<const Key*>(row.input.data)),
        values_(reinterpret_cast<Key*>(row.values)),
        count_(row.length) {}

  // The most workspace that any row of the task can need.
  static int64_t most_nbytes(const SortTask& task, const KeyCodec<Key>& codec) {
    return is_float(task.input.dtype) ? most_ambiguous(task, codec) * sizeof(Key) : 0;
  }

  void run() const {
    const Ambiguous ambiguous = find_ambiguous();
    parallel_for(count_, sort_tuning::k_sort_grain, [&](int64_t first, int64_t last) {
      codec_.encode(input_ + first, values_ + first, last - first);
    });
    sort_words(values_, count_);
    Key* zeros = ambiguous.zeros.empty()
                     ? values_
                     : std::lower_bound(values_, values_ + count_, ambiguous.zero_key);
    parallel_for(count_, sort_tuning::k_sort_grain, [&](int64_t first, int64_t last) {
      codec_.decode(values_ + first, values_ + first, last - first);
    });
    std::ranges::copy(ambiguous.zeros, zeros);
    std::ranges::copy_backward(ambiguous.nans, values_ + count_);
  }

 private:
  // The elements whose keys do not give their bits back, in their first order.
  struct Ambiguous {
    Key zero_key = 0;
    std::span<Key> zeros;
    std::span<Key> nans;
  };

  static Key zero_key(const KeyCodec<Key>& codec) {
    Key key = 0;
    codec.encode(&key, &key, 1);
    return key;
  }

  // How many zeros and NaNs a row has, or none if all its keys give their values back.
  static std::pair<int64_t, int64_t> count_ambiguous(const Key* row, int64_t length,
                                                     const KeyCodec<Key>& codec) {
    std::atomic<bool> any = false;
    parallel_for(length, sort_tuning::k_sort_grain, [&](int64_t first, int64_t last) {
      if (codec.loses_bits(row + first, last - first)) {
        any = true;
      }
    });
    std::pair<int64_t, int64_t> counts;
    const Key zero = zero_key(codec);
    codec.for_each_block(row, nullptr, 0, any ? length : 0,
                         [&](const Key* keys, int64_t /*start*/, int64_t count) {
                           counts.first += std::count(keys, keys + count, zero);
                           counts.second += std::count(keys, keys + count, scalar::k_last_key<Key>);
                         });
    return counts;
  }

  // Room for a whole row on each thread is little only if there are many rows.
  static int64_t most_ambiguous(const SortTask& task, const KeyCodec<Key>& codec) {
    if (task.rows >= sort_tuning::k_many_rows_each * thread_count()) {
      return task.length;
    }
    int64_t most = 0;
    for (int64_t row = 0; row < task.rows; ++row) {
      const auto [zeros, nans] = count_ambiguous(
          reinterpret_cast<const Key*>(task.input.data) + (row * task.length), task.length, codec);
      most = std::max(most, zeros + nans);
    }
    return most;
  }

  [[nodiscard]] Ambiguous find_ambiguous() const {
    const auto [zeros, nans] = count_ambiguous(input_, count_, codec_);
    Ambiguous found;
    if (zeros + nans == 0) {
      return found;
    }
    found.zero_key = zero_key(codec_);
    Key* next_zero = workspace_.room_for<Key>(zeros + nans);
    Key* next_nan = next_zero + zeros;
    found.zeros = {next_zero, next_nan};
    found.nans = {next_nan, next_nan + nans};
    codec_.for_each_block(input_, nullptr, 0, count_,
                          [&](const Key* keys, int64_t start, int64_t count) {
                            for (int64_t i = 0; i < count; ++i) {
                              if (keys[i] == found.zero_key) {
                                *next_zero++ = input_[start + i];
                              } else if (keys[i] == scalar::k_last_key<Key>) {
                                *next_nan++ = input_[start + i];
                              }
                            }
                          });
    return found;
  }

  const KeyCodec<Key>& codec_;
  Workspace& workspace_;
  const Key* input_;
  Key* values_;
  int64_t count_;
};

}  // namespace weft::impl::cpu
