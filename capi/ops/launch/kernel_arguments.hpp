#pragma once

#include <span>

#include "capi/runtime/array.hpp"
#include "kernels/common/kernel_signature.hpp"

namespace weft::impl {

// The arguments of one launch, each checked against its parameter and packed as the kernel reads
// it. The ordinary launch fits in the object itself.
class KernelArguments {
 public:
  struct ArrayUse {
    const Array* array;
    Access access;
    int position;
  };

  // Refuses a count that is not the kernel's. Exactly that many must then be added.
  KernelArguments(const KernelSignature& kernel, int count);

  void add(const Array& array);
  void add(ScalarValue value);
  void add(std::span<const std::byte> bytes);

  // Refuses the argument that is to be added next. The parts complete "args[i] ...".
  template <class... Parts>
  [[noreturn]] void refuse_next(const Parts&... parts) const {
    refuse_at(next_, parts...);
  }

  [[nodiscard]] std::span<const ArrayUse> arrays() const { return arrays_; }
  // That of the first array that is written, else of the first array.
  [[nodiscard]] Stream& natural_stream() const;
  void check_device(const Device& device) const;

  // The address of each packed value.
  void** addresses();

 private:
  [[nodiscard]] const Parameter& parameter() const { return kernel_.parameters[next_]; }
  template <class... Parts>
  [[noreturn, gnu::noinline]] void refuse_at(int position, const Parts&... parts) const {
    refuse("args[", position, "], for parameter `", kernel_.parameters[position], "` of ",
           kernel_.name, ", ", parts...);
  }
  [[noreturn]] void refuse_kind(std::string_view given) const;
  [[nodiscard]] bool takes_view_of(const Array& array) const;
  void check_elements(const Array& array, bool as_view) const;
  // Out of line, so that the usual arguments do not pay for their registers.
  [[gnu::noinline]] void check_and_pack(const Array& array);
  [[nodiscard, gnu::noinline]] ScalarValue check_and_convert(ScalarValue value) const;

  const KernelSignature& kernel_;
  int next_ = 0;
  SmallVector<uint64_t, 576> words_;  // 4 KiB of values, each padded to a whole word
  SmallVector<ArrayUse, 64> arrays_;
  SmallVector<void*, 64> addresses_;
};

}  // namespace weft::impl
