#pragma once

#include "kernels/cuda/context.hpp"

namespace weft::impl::cuda {

class StreamFlags;

// A CUDA event. Until it is recorded it counts as reached. `flags` are those of its stream.
class CudaEvent final : public Marker {
 public:
  explicit CudaEvent(const Context& context, Timing timing = Timing::untimed,
                     std::shared_ptr<StreamFlags> flags = nullptr);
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
  void report_errors() const override;
  [[nodiscard]] double seconds_since(const Marker& start) const override;

 private:
  const Context& context_;
  std::shared_ptr<StreamFlags> flags_;
  CUevent event_ = nullptr;
};

}  // namespace weft::impl::cuda
