#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace weft::impl {

// Numbered as in the ABI.
enum class DType : uint8_t {
  boolean = 1,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
};

// In the order in which NumPy's same_kind rule lets one be cast to the next.
enum class Kind : uint8_t { boolean, unsigned_integer, signed_integer, floating };

struct DTypeInfo {
  const char* name;
  const char* cpp_name;  // of the type that kernels hold it in
  Kind kind;
  int item_size;
};

inline constexpr int k_dtype_count = 13;

inline constexpr std::array<DTypeInfo, k_dtype_count> k_dtypes{{
    {"bool", "uint8_t", Kind::boolean, 1},
    {"int8", "int8_t", Kind::signed_integer, 1},
    {"int16", "int16_t", Kind::signed_integer, 2},
    {"int32", "int32_t", Kind::signed_integer, 4},
    {"int64", "int64_t", Kind::signed_integer, 8},
    {"uint8", "uint8_t", Kind::unsigned_integer, 1},
    {"uint16", "uint16_t", Kind::unsigned_integer, 2},
    {"uint32", "uint32_t", Kind::unsigned_integer, 4},
    {"uint64", "uint64_t", Kind::unsigned_integer, 8},
    {"float16", "float16", Kind::floating, 2},
    {"bfloat16", "bfloat16", Kind::floating, 2},
    {"float32", "float", Kind::floating, 4},
    {"float64", "double", Kind::floating, 8},
}};

constexpr const DTypeInfo& info(DType dtype) {
  return k_dtypes[static_cast<int>(dtype) - 1];
}

constexpr Kind kind_of(DType dtype) {
  return info(dtype).kind;
}

constexpr int item_size(DType dtype) {
  return info(dtype).item_size;
}

constexpr bool is_float(DType dtype) {
  return kind_of(dtype) == Kind::floating;
}

constexpr bool is_half(DType dtype) {
  return dtype == DType::float16 || dtype == DType::bfloat16;
}

constexpr bool is_integer(DType dtype) {
  return kind_of(dtype) == Kind::signed_integer || kind_of(dtype) == Kind::unsigned_integer;
}

constexpr std::optional<DType> find_dtype(Kind kind, int size) {
  for (int i = 0; i < k_dtype_count; ++i) {
    if (k_dtypes[i].kind == kind && k_dtypes[i].item_size == size) {
      return static_cast<DType>(i + 1);
    }
  }
  return std::nullopt;
}

constexpr std::optional<DType> find_dtype(std::string_view name) {
  for (int i = 0; i < k_dtype_count; ++i) {
    if (k_dtypes[i].name == name) {
      return static_cast<DType>(i + 1);
    }
  }
  return std::nullopt;
}

inline void append_text(std::string& text, DType dtype) {
  text += info(dtype).name;
}

}  // namespace weft::impl
