#pragma once

#include <array>
#include <bit>
#include <type_traits>

#include "kernels/common/range_report.hpp"
#include "kernels/common/tasks/elementwise.hpp"
#include "kernels/cuda/device/parameters.hpp"
#include "kernels/support/error.hpp"

namespace weft::impl::cuda {

// An address on the GPU, for a parameter of any pointer type.
class AnyAddress {
 public:
  AnyAddress() = default;
  explicit AnyAddress(const void* data) : data_(const_cast<void*>(data)) {}

  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(data_); }
  [[nodiscard]] AnyAddress advanced(int64_t nbytes) const {
    return AnyAddress(std::bit_cast<void*>(std::bit_cast<intptr_t>(data_) + nbytes));
  }

  template <class Element>
  operator GlobalPtr<Element>() const {  // NOLINT(*-explicit-*): converting is all that it does
    return GlobalPtr<Element>(static_cast<Element*>(data_));
  }

 private:
  void* data_ = nullptr;
};

constexpr bool takes_two_words(DType dtype) {
  return item_size(dtype) > static_cast<int>(sizeof(uint64_t));
}

// The words that a node has among a kernel's uniforms.
inline int uniform_words(const Node& node) {
  if (!node.has_parameter()) {
    return 0;
  }
  // The result of a fold takes the place of its correction.
  return node.kind == NodeKind::draw || takes_two_words(node.dtype) ? 2 : 1;
}

NarrowDivisor narrow_divisor(int64_t value);

// The one argument of a generated kernel, appended member by member. Members of a fixed size are
// structs that both sides compile (kernels/cuda/device/parameters.hpp). Those whose size depends on
// the task are added by the functions named after their types. The kernel's source asserts the
// total.
class ParameterList {
 public:
  explicit ParameterList(bool wide_index) : wide_index_(wide_index) {}

  template <class Fields>
    requires std::is_class_v<Fields> && std::is_trivially_copyable_v<Fields>
  void add(const Fields& fields) {
    words_.append(std::bit_cast<std::array<uint64_t, sizeof(Fields) / sizeof(uint64_t)>>(fields));
  }

  // The same, for fields of which the launch sets one to the plan's scratch memory.
  template <class Fields, class Element>
  void add(const Fields& fields, GlobalPtr<Element> Fields::* scratch) {
    scratch_word_ =
        words_.size() + static_cast<int>(reinterpret_cast<const uint64_t*>(&(fields.*scratch)) -
                                         reinterpret_cast<const uint64_t*>(&fields));
    add(fields);
  }

  void add_operands(const Program& program, const Operands& operands);
  // The axes from `first` up to `last`.
  void add_walk(const IterationSpace& space, int first, int last);
  void add_walk(const IterationSpace& space) { add_walk(space, 0, space.rank()); }
  // Every operand's, along one axis.
  void add_strides(const IterationSpace& space, int axis);

  [[nodiscard]] Divisor divisor(int64_t value) const;
  void set_scratch(const void* data) {
    if (scratch_word_ < 0) {
      fail(ErrorCode::internal, "a plan has scratch memory, and no parameter for it");
    }
    words_[scratch_word_] = reinterpret_cast<uintptr_t>(data);
  }
  SmallVector<uint64_t, 128>& words() { return words_; }
  [[nodiscard]] int word_count() const { return words_.size(); }

 private:
  bool wide_index_;
  int scratch_word_ = -1;
  SmallVector<uint64_t, 128> words_;
};

// Counts and offsets below this take 32 bits. It is half of int32's range, which leaves room for
// the threads that hang over an array's end.
inline constexpr int64_t k_narrow_limit = int64_t{1} << 30U;

// Whether counts and offsets over `space`, and `more` axes if given, need 64 bits.
bool needs_wide_index(const IterationSpace& space, const IterationSpace* more = nullptr);

}  // namespace weft::impl::cuda
