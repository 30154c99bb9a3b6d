#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>
#include <weft/error.hpp>

namespace weft::detail {

/** A list of plain values that touches the heap only past `Capacity` of them. */
template <class T, std::size_t Capacity>
class SmallVector {
 public:
  using value_type = T;

  void push_back(T value) {
    if (local_size_ < Capacity) {
      local_[local_size_++] = value;
      return;
    }
    if (spilled_.size() == std::numeric_limits<std::int32_t>::max()) {
      refuse("weft: a list has more than 2147483647 items");
    }
    if (spilled_.empty()) {
      spilled_.assign(local_.begin(), local_.end());
    }
    spilled_.push_back(value);
  }

  [[nodiscard]] const T* data() const noexcept {
    return spilled_.empty() ? local_.data() : spilled_.data();
  }

  [[nodiscard]] std::size_t size() const noexcept {
    return spilled_.empty() ? local_size_ : spilled_.size();
  }

  /** The size as the C functions take it. */
  [[nodiscard]] std::int32_t count() const noexcept { return static_cast<std::int32_t>(size()); }

  [[nodiscard]] bool empty() const noexcept { return local_size_ == 0; }
  [[nodiscard]] const T* begin() const noexcept { return data(); }
  [[nodiscard]] const T* end() const noexcept { return data() + size(); }
  [[nodiscard]] T operator[](std::size_t index) const& noexcept { return data()[index]; }

  [[nodiscard]] T& operator[](std::size_t index) & noexcept {
    return spilled_.empty() ? local_[index] : spilled_[index];
  }

 private:
  std::array<T, Capacity> local_{};
  std::size_t local_size_ = 0;
  std::vector<T> spilled_;
};

}  // namespace weft::detail
