/** @file
 *  Sharing memory with other array libraries through DLPack, with no copy.
 */
#pragma once

#include <weft/dlpack.h>

#include <cstdint>
#include <weft/array.hpp>
#include <weft/stream.hpp>

namespace weft {

/** The stream on which a consumer will use an exported tensor. */
class ConsumerStream {
 public:
  /** Orders no stream. The only choice for an array on the CPU. */
  static constexpr ConsumerStream none() { return ConsumerStream(WEFT_DLPACK_NO_STREAM); }

  /** CUDA's legacy default stream. */
  static constexpr ConsumerStream legacy() { return ConsumerStream(WEFT_DLPACK_LEGACY_STREAM); }

  /** The calling thread's per-thread default stream. */
  static constexpr ConsumerStream per_thread() {
    return ConsumerStream(WEFT_DLPACK_PER_THREAD_STREAM);
  }

  /** A `cudaStream_t` or `CUstream`. NULL is the legacy default stream. */
  static ConsumerStream native(void* stream) {
    return stream != nullptr ? ConsumerStream(reinterpret_cast<std::intptr_t>(stream)) : legacy();
  }

  /** The number that WeftArray_ToDLPack() and the Python protocol take. */
  [[nodiscard]] constexpr std::int64_t value() const { return value_; }

 private:
  explicit constexpr ConsumerStream(std::int64_t value) : value_(value) {}

  std::int64_t value_;
};

/** An array over a tensor whose producer has ordered its work before the stream. The array takes
 *  the tensor over; if this throws, it is still the caller's. See WeftArray_FromDLPack(). */
inline Array from_dlpack(StreamRef on, DLManagedTensorVersioned* tensor) {
  return Array::from_call(WeftArray_FromDLPack, on.get(), tensor);
}

/** As above, for the struct of DLPack before version 1. */
inline Array from_dlpack(StreamRef on, DLManagedTensor* tensor) {
  return Array::from_call(WeftArray_FromDLPackLegacy, on.get(), tensor);
}

/** A tensor over the array's memory, ready for work on `consumer`. Whoever takes it calls its
 *  deleter once. See WeftArray_ToDLPack(). */
[[nodiscard]] inline DLManagedTensorVersioned* to_dlpack(const Array& x, ConsumerStream consumer) {
  DLManagedTensorVersioned* tensor = nullptr;
  check(WeftArray_ToDLPack(x.get(), consumer.value(), &tensor));
  return tensor;
}

/** As above, for the struct of DLPack before version 1. A read-only array is refused. */
[[nodiscard]] inline DLManagedTensor* to_dlpack_legacy(const Array& x, ConsumerStream consumer) {
  DLManagedTensor* tensor = nullptr;
  check(WeftArray_ToDLPackLegacy(x.get(), consumer.value(), &tensor));
  return tensor;
}

}  // namespace weft
