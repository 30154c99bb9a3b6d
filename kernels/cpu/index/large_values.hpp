// The CPU's side of kernels/scalar/large_values.hpp, for scatters and histograms.
#pragma once

#include <algorithm>
#include <atomic>

#include "kernels/common/large_values.hpp"
#include "kernels/cpu/engine/pool.hpp"
#include "kernels/cpu/index/tuning.hpp"

namespace weft::impl::cpu {

// Keeps large values out of the usual sum. Threads may share it.
class LargeValueFilter {
 public:
  explicit LargeValueFilter(const LargeValueStep& step) : least_large_(step.format.least_large) {}

  [[nodiscard]] bool met_any() const { return met_any_; }

  template <scalar::Float T>
  [[nodiscard]] bool may_change(const T* values, int64_t count) const {
    return any_reaches(values, count, static_cast<T>(least_large_));
  }

  // Calls add(i, value) for each value in order, with 0 for a large one.
  template <scalar::Float T, class Add>
  [[gnu::always_inline]] void for_each(const T* values, int64_t count, const Add& add) {
    constexpr int64_t k_group = index_tuning::k_filtered_values;
    const auto least = static_cast<T>(least_large_);
    int64_t first = 0;
    for (; first + k_group <= count && !any_reaches(values + first, k_group, least);
         first += k_group) {
#pragma GCC unroll 8
      for (int64_t i = 0; i < k_group; ++i) {
        add(first + i, values[first + i]);
      }
    }
    for (int64_t i = first; i < count; ++i) {
      if (scalar::is_large(values[i], least)) [[unlikely]] {
        note_large();
        add(i, T(0));
      } else {
        add(i, values[i]);
      }
    }
  }

 private:
  // By carries into the sign bit, which the compiler vectorises.
  template <class T>
  static bool any_reaches(const T* values, int64_t count, T least) {
    using Bits = scalar::Bits<T>;
    constexpr Bits k_sign = scalar::k_sign_bit<T>;
    const Bits gap = k_sign - std::bit_cast<Bits>(least);
    Bits carries = 0;
    for (int64_t i = 0; i < count; ++i) {
      carries |= (std::bit_cast<Bits>(values[i]) & ~k_sign) + gap;
    }
    return (carries & k_sign) != 0;
  }

  // Threads that only read it share its cache line.
  void note_large() {
    if (!met_any_.load(std::memory_order_relaxed)) {
      met_any_.store(true, std::memory_order_relaxed);
    }
  }

  double least_large_;
  std::atomic<bool> met_any_ = false;
};

// Adds the large values, on one thread. Only its constructor allocates.
class LargeValueAdder {
 public:
  explicit LargeValueAdder(const LargeValueStep& step) : step_(step), limbs_(step.window_limbs()) {}

  // for_each_value(visit) must call visit(slot, value) for all values that have a slot.
  template <class Element, class ForEachValue>
  void add_to(Element* elements, const ForEachValue& for_each_value) const {
    const scalar::LongAccumulator format = step_.format;
    std::fill_n(limbs_.data(), step_.window_limbs(), 0);
    for (int64_t first = 0; first < step_.slots;) {
      const int64_t end = std::min(first + step_.window, step_.slots);
      const auto limbs_of = [&](int64_t slot) {
        return &limbs_[(slot - first) * format.limb_count];
      };
      int64_t next = step_.slots;
      for_each_value([&](int64_t slot, double value) {
        if (static_cast<uint64_t>(slot - first) >= static_cast<uint64_t>(next - first) ||
            !scalar::is_large(value, format.least_large)) {
          return;
        }
        if (slot < end) {
          format.split(value, [&](int64_t i, int64_t digit) { limbs_of(slot)[i] += digit; });
        } else {
          next = slot;
        }
      });
      for (int64_t slot = first; slot < end; ++slot) {
        format.empty_into(elements[slot], limbs_of(slot));
      }
      first = next;
    }
  }

 private:
  LargeValueStep step_;
  Scratch<int64_t> limbs_;
};

}  // namespace weft::impl::cpu
