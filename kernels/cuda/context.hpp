#pragma once

#include <atomic>
#include <mutex>
#include <string>

#include "kernels/common/backend.hpp"
#include "kernels/common/process.hpp"
#include "kernels/cuda/driver.hpp"

namespace weft::impl::cuda {

// A GPU's primary context, and whether it can still be used.
class Context {
 public:
  // Throws NO_DEVICE with the reason.
  explicit Context(int ordinal);

  [[nodiscard]] const DeviceProperties& properties() const { return properties_; }
  [[nodiscard]] CUcontext handle() const { return handle_; }

  // Makes the context current on this thread, and later restores the caller's. Every driver call
  // needs one. Throws if the GPU can no longer be used.
  class Scope {
   public:
    explicit Scope(const Context& context);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    CUcontext previous_ = nullptr;
    bool switched_ = false;
  };

  void check_usable() const;

  // Throws the error that `result` stands for. A fault also ends the use of the GPU.
  void check(CUresult result, const char* function) const {
    if (result != CUDA_SUCCESS) {
      report(result, function);
    }
  }

  // Such as call(driver().cuStreamSynchronize, stream).
  template <class Signature, class... Arguments>
  void call(const DriverFunction<Signature>& function, Arguments... arguments) const {
    check(function.call(arguments...), function.name);
  }

  // For a query of a stream or an event: whether its work is done.
  template <class Signature, class Object>
  [[nodiscard]] bool is_done(const DriverFunction<Signature>& query, Object object) const {
    const Scope scope(*this);
    const CUresult result = query.call(object);
    check(result == CUDA_ERROR_NOT_READY ? CUDA_SUCCESS : result, query.name);
    return result == CUDA_SUCCESS;
  }

  [[nodiscard]] bool is_forked() const { return generation_ != fork_generation(); }

  // Whether releasing things should leave the driver alone: after a fault, a fork or exit().
  [[nodiscard]] bool is_abandoned() const {
    return is_lost_ || is_forked() || process_is_exiting();
  }

  // Runs clean-up in a Scope, unless the context is abandoned.
  template <class Action>
  void clean_up(const Action& action) const noexcept {
    if (!is_abandoned()) {
      ignoring_errors([&] {
        const Scope scope(*this);
        action();
      });
    }
  }

 private:
  [[noreturn]] void report(CUresult result, const char* function) const;

  DeviceProperties properties_;
  CUcontext handle_ = nullptr;
  int generation_ = fork_generation();

  mutable std::once_flag loss_;
  mutable std::string cause_of_loss_;
  mutable std::atomic<bool> is_lost_{false};
};

inline CUdeviceptr device_address(const void* data) {
  return reinterpret_cast<CUdeviceptr>(data);
}

}  // namespace weft::impl::cuda
