// The structs of DLPack 1, as its specification lays them out. Distributions still ship a header
// from before that version.
#pragma once

#include <cstdint>

namespace weft::impl::dlpack {

inline constexpr uint32_t k_major_version = 1;
inline constexpr uint64_t k_read_only = 1;

enum class DeviceType : int32_t { cpu = 1, cuda = 2, cuda_host = 3, cuda_managed = 13 };

enum class TypeCode : uint8_t {
  signed_integer = 0,
  unsigned_integer = 1,
  floating = 2,
  bfloat = 4,
  complex = 5,
  boolean = 6,
};

struct DataType {
  TypeCode code;
  uint8_t bits;
  uint16_t lanes;

  bool operator==(const DataType&) const = default;
};

struct Tensor {
  void* data;
  DeviceType device_type;
  int32_t device_id;
  int32_t ndim;
  DataType dtype;
  int64_t* shape;
  int64_t* strides;  // in elements; null means row-major
  uint64_t byte_offset;
};

}  // namespace weft::impl::dlpack

// These two have the specification's names, by which <weft/dlpack.h> declares them.
struct DLManagedTensorVersioned {
  uint32_t major_version;
  uint32_t minor_version;
  void* manager_ctx;
  void (*deleter)(DLManagedTensorVersioned* self);
  uint64_t flags;  // from here on, another major version may differ
  weft::impl::dlpack::Tensor dl_tensor;
};

struct DLManagedTensor {
  weft::impl::dlpack::Tensor dl_tensor;
  void* manager_ctx;
  void (*deleter)(DLManagedTensor* self);
};

static_assert(sizeof(DLManagedTensorVersioned) == 80 && sizeof(DLManagedTensor) == 64);
