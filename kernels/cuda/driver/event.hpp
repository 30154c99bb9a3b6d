#pragma once

#include "kernels/cuda/driver/context.hpp"

namespace weft::impl::cuda {

// A CUDA event. Until it is recorded it counts as reached.
class CudaEvent final : public Marker {
 public:
  explicit CudaEvent(const Context& context, Timing timing = Timing::untimed);
  ~CudaEvent() override;

  void record(CUstream stream);
  // After the work of every stream of the context. The caller judges the result.
  [[nodiscard]] CUresult record_context();
  // Holds the later work of a stream of `context`, which may be another GPU's.
  void hold(const Context& context, CUstream stream) const;

  [[nodiscard]] bool reached() const override;
  void wait() const override;
  // For one step of a longer wait, which is logged as a whole.
  void wait_unlogged() const;
  [[nodiscard]] double seconds_since(const Marker& start) const override;

 private:
  const Context& context_;
  CUevent event_ = nullptr;
};

}  // namespace weft::impl::cuda
