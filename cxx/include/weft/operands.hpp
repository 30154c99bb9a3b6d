/** @file
 *  Lists of arrays as parameters.
 */
#pragma once

#include <weft/base.h>

#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <weft/array.hpp>
#include <weft/detail/small_vector.hpp>
#include <weft/detail/traits.hpp>

namespace weft {

/** A parameter that takes `{a, b, 0.5}` or a container of arrays. It borrows them for one call, so
 *  keep lists in a `std::vector<Array>`. Up to 64 need no heap allocation. */
class Operands {
 public:
  /** Arrays and numbers. */
  Operands(std::initializer_list<Operand> operands) { borrow(operands); }

  /** The arrays in a container. */
  template <class Range, detail::Require<std::is_same_v<detail::ItemOf<Range>, Array>> = 0>
  Operands(const Range& arrays) {
    borrow(arrays);
  }

  /** The C handles. */
  [[nodiscard]] const WeftArray* const* data() const noexcept { return handles_.data(); }

  /** How many there are. */
  [[nodiscard]] std::int32_t count() const noexcept { return handles_.count(); }

 private:
  template <class Range>
  void borrow(const Range& items) {
    for (const auto& item : items) {
      handles_.push_back(item.get());
    }
  }

  detail::SmallVector<const WeftArray*, 64> handles_;
};

}  // namespace weft
