/** @file
 *  Memory that the caller owns, and work on arrays that the caller does.
 */
#pragma once

#include <weft/array.h>

#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <weft/array.hpp>
#include <weft/detail/callback.hpp>

namespace weft {

/** An array over the caller's memory on the stream's device, with no copy. It is read-only if `T`
 *  is `const`. Empty `strides` mean row-major.
 *
 *  `deleter` runs once, after the last view is released and the queued work is done. It must not
 *  throw, and does not run if this call fails. See WeftArray_Wrap(). */
template <class T>
Array wrap(StreamRef on, T* data, DType dtype, const Shape& shape, const Strides& strides = {},
           std::function<void()> deleter = {}) {
  if (!strides.empty() && strides.size() != shape.size()) {
    detail::refuse("weft::wrap: " + std::to_string(strides.size()) +
                   " strides for a shape of rank " + std::to_string(shape.size()));
  }
  const std::uint64_t flags = std::is_const_v<T> ? WEFT_ARRAY_READ_ONLY : 0;
  // The flag stands in for the const that the C function cannot take.
  void* address = const_cast<std::remove_const_t<T>*>(data);
  detail::Callback callback(std::move(deleter));
  Array array = Array::from_call(WeftArray_Wrap, on.get(), to_c(dtype), shape.data(),
                                 strides.empty() ? nullptr : strides.data(), shape.count(), address,
                                 flags, callback.function(), callback.context());
  callback.hand_over();
  return array;
}

/** As above, with the dtype of `T`. */
template <class T>
Array wrap(StreamRef on, T* data, const Shape& shape, const Strides& strides = {},
           std::function<void()> deleter = {}) {
  return wrap(on, data, dtype_of<T>(), shape, strides, std::move(deleter));
}

/** What the caller does with an array's memory. */
enum class AccessMode : std::uint8_t {
  read = WEFT_ACCESS_READ,
  write = WEFT_ACCESS_WRITE,
  read_write = WEFT_ACCESS_READ | WEFT_ACCESS_WRITE
};

/** Orders the caller's own use of Array::data(), for as long as it lives, against Weft's work.
 *  @code
 *  weft::Access access(x, weft::AccessMode::write, stream);
 *  fill<<<blocks, 256, 0, cudaStream_t(stream.native())>>>(x.data<float>());
 *  @endcode */
class Access {
 public:
  /** Waits until the host may use the array. */
  Access(Array array, AccessMode mode)
      : array_(std::move(array)), flags_(static_cast<std::uint64_t>(mode)) {
    check(WeftArray_BeginAccess(array_.get(), nullptr, flags_));
  }

  /** Orders what the caller queues next on a stream after Weft's work on the array. */
  Access(Array array, AccessMode mode, StreamRef on)
      : array_(std::move(array)),
        stream_(Stream::retain(on.get())),
        flags_(static_cast<std::uint64_t>(mode)) {
    if (!stream_.has_value()) {
      detail::refuse("weft::Access: the stream is an empty handle");
    }
    check(WeftArray_BeginAccess(array_.get(), stream_.get(), flags_));
  }

  Access(const Access&) = delete;
  Access& operator=(const Access&) = delete;
  Access& operator=(Access&&) = delete;

  /** Takes over an access. */
  Access(Access&&) noexcept = default;

  /** Ends the access. It cannot report a failure; end() can. */
  ~Access() { WeftError_Release(finish()); }

  /** Orders Weft's later work on the array after the caller's. A second call does nothing. */
  void end() { check(finish()); }

 private:
  WeftError* finish() noexcept {
    const Array array = std::move(array_);
    return array.has_value() ? WeftArray_EndAccess(array.get(), stream_.get(), flags_) : nullptr;
  }

  Array array_;
  Stream stream_;
  std::uint64_t flags_;
};

}  // namespace weft
