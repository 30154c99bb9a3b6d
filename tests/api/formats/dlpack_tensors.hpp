// DLPack as another library sees it. The structs are written out apart from Weft's own, so that the
// two must agree through the specification alone.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "tests/support/test.hpp"

namespace weft::test {

struct DLTensor {
  void* data;
  std::int32_t device_type;
  std::int32_t device_id;
  std::int32_t ndim;
  std::uint8_t code;
  std::uint8_t bits;
  std::uint16_t lanes;
  std::int64_t* shape;
  std::int64_t* strides;
  std::uint64_t byte_offset;
};

}  // namespace weft::test

struct DLManagedTensorVersioned {
  std::uint32_t major;
  std::uint32_t minor;
  void* manager_ctx;
  void (*deleter)(DLManagedTensorVersioned*);
  std::uint64_t flags;
  weft::test::DLTensor dl_tensor;
};

struct DLManagedTensor {
  weft::test::DLTensor dl_tensor;
  void* manager_ctx;
  void (*deleter)(DLManagedTensor*);
};

namespace weft::test {

inline constexpr std::int32_t k_dl_cpu = 1;
inline constexpr std::int32_t k_dl_cuda = 2;
inline constexpr std::int32_t k_dl_cuda_host = 3;
inline constexpr std::uint64_t k_dl_read_only = 1;

/** A producer's 1-d tensor of int32, which counts the runs of its deleter. */
struct Produced {
  explicit Produced(const std::vector<int>& values, const Device& on = device())
      : memory(from_host(on, values, values.size())), shape{memory.size()} {
    on.synchronize();
    tensor = {.data = memory.data(),
              .device_type = on.kind() == DeviceKind::cuda ? k_dl_cuda : k_dl_cpu,
              .device_id = on.ordinal(),
              .ndim = 1,
              .code = 0,
              .bits = 32,
              .lanes = 1,
              .shape = shape.data(),
              .strides = nullptr,
              .byte_offset = 0};
  }
  Produced(const Produced&) = delete;
  Produced& operator=(const Produced&) = delete;
  // Deleters that are still pending refer to this.
  ~Produced() { WeftError_Release(WeftDevice_Synchronize(device().get())); }

  void lay_out(const std::vector<std::int64_t>& extents,
               const std::vector<std::int64_t>& steps = {}) {
    shape = extents;
    strides = steps;
    tensor.ndim = static_cast<std::int32_t>(shape.size());
    tensor.shape = shape.empty() ? nullptr : shape.data();
    tensor.strides = strides.empty() ? nullptr : strides.data();
  }

  int deletions_once_idle() const {
    device().synchronize();
    return deletions;
  }

  Array memory;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;
  int deletions = 0;
  DLManagedTensorVersioned managed{
      1, 0, &deletions, [](auto* self) { ++*static_cast<int*>(self->manager_ctx); }, 0, {}};
  DLTensor& tensor = managed.dl_tensor;
};

struct CallDeleter {
  template <class Managed>
  void operator()(Managed* managed) const {
    managed->deleter(managed);
  }
};

/** A tensor in a consumer's hands. */
using Borrowed = std::unique_ptr<DLManagedTensorVersioned, CallDeleter>;

inline Borrowed borrow(const Array& x, const Stream& consumer) {
  return Borrowed(
      to_dlpack(x, on_gpu() ? ConsumerStream::native(consumer.native()) : ConsumerStream::none()));
}

}  // namespace weft::test
