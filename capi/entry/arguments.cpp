#include "capi/entry/arguments.hpp"

#include <algorithm>

namespace weft::impl {
namespace {

// A larger size is taken for an uninitialised field, rather than followed through memory.
constexpr uint64_t k_largest_options = 4096;

bool is_zero(std::span<const std::byte> bytes) {
  return std::ranges::all_of(bytes, [](std::byte each) { return each == std::byte{0}; });
}

}  // namespace

ArrayList array_list_argument(const WeftArray* const* handles, int32_t count, std::string_view name,
                              bool allow_scalars) {
  ArrayList arrays;
  for (const WeftArray* handle : list_argument(handles, count, name, "count")) {
    const ArrayHandle* known = peek(handle);
    if (known == nullptr || (!allow_scalars && known->array.is_scalar())) {
      // The item's name is built only for the error that this gives.
      array_argument(handle, text_of(name, "[", arrays.size(), "]"));
    } else {
      arrays.push_back(claimed(&known->array));
    }
  }
  return arrays;
}

Dims dims_argument(const int64_t* dims, int32_t count, std::string_view name,
                   std::string_view count_name) {
  if (count > k_max_rank) {
    refuse(count_name, " is ", count, "; the most axes an array can have is ", k_max_rank);
  }
  return Dims(list_argument(dims, count, name, count_name));
}

AxisList axes_argument(const int32_t* axes, int32_t naxes) {
  if (naxes == WEFT_ALL_AXES) {
    return std::nullopt;
  }
  if (naxes < 0 || naxes > k_max_rank) {
    refuse("naxes is ", naxes, "; it must be from 0 to ", k_max_rank, ", or WEFT_ALL_AXES");
  }
  return list_argument(axes, naxes, "axes", "naxes");
}

const char* text_argument(const char* text, std::string_view name) {
  if (text == nullptr) {
    refuse(name, " is NULL; it must be a string");
  }
  return text;
}

void check_flags(uint64_t flags, uint64_t known, std::string_view name) {
  if ((flags & ~known) != 0) {
    refuse(name, " is ", flags, ", which has unknown bits; the known ones add up to ", known);
  }
}

void check_reserved(int32_t reserved) {
  if (reserved != 0) {
    refuse("options->reserved is ", reserved, "; it must be 0");
  }
}

void read_options(const void* options, size_t first_size, std::span<std::byte> known) {
  if (options == nullptr) {
    return;
  }
  uint64_t size = 0;
  std::memcpy(&size, options, sizeof(size));
  // A struct that is zero throughout asks for the defaults. With a field set, the size was
  // forgotten.
  if (size == 0 && is_zero({static_cast<const std::byte*>(options), first_size})) {
    return;
  }
  if (size < sizeof(size) || size > k_largest_options) {
    refuse("options->struct_size is ", size, "; it must be the struct's size, now ", known.size(),
           " and never above ", k_largest_options);
  }
  const std::span given(static_cast<const std::byte*>(options), size);
  const size_t shared = std::min(given.size(), known.size());
  if (!is_zero(given.subspan(shared))) {
    refuse("options->struct_size is ", size, ", and a field past the ", known.size(),
           " bytes that this version of Weft knows is set; it must be zero");
  }
  std::ranges::copy(given.first(shared), known.begin());
}

ReduceRequest reduce_arguments(WeftReduction reduction, const int32_t* axes, int32_t naxes,
                               const WeftReduceOptions* options) {
  const WeftReduceOptions known = options_argument(options);
  check_flags(known.flags, WEFT_REDUCE_KEEP_DIMS | WEFT_REDUCE_SKIP_NAN, "options->flags");
  check_reserved(known.reserved);
  return {
      .reduction = reduction_argument(reduction),
      .axes = axes_argument(axes, naxes),
      .keep_dims = (known.flags & WEFT_REDUCE_KEEP_DIMS) != 0,
      .skip_nan = (known.flags & WEFT_REDUCE_SKIP_NAN) != 0,
      .correction = known.correction,
      .dtype = dtype_option(known.dtype),
  };
}

void refuse_name(std::string_view name, std::string_view what,
                 std::span<const std::string_view> known) {
  refuse("name is ", quoted_text(name), ", which is no ", what, suggestion(name, known));
}

}  // namespace weft::impl
