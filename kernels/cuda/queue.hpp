#pragma once

#include "kernels/cuda/executor.hpp"

namespace weft::impl::cuda {

// A CUstream, which is destroyed with this if Weft made it.
class NativeStream {
 public:
  // Makes a non-blocking stream. The priority is CUDA's: lower runs sooner.
  NativeStream(const Context& context, int priority);
  NativeStream(const Context& context, CUstream foreign) : context_(context), stream_(foreign) {}
  NativeStream(const NativeStream&) = delete;
  NativeStream& operator=(const NativeStream&) = delete;
  ~NativeStream();

  [[nodiscard]] CUstream get() const { return stream_; }
  [[nodiscard]] int priority() const;

 private:
  const Context& context_;
  CUstream stream_ = nullptr;
  bool is_owned_ = false;
};

class CudaQueue final : public Queue {
 public:
  // `source` is a priority or a foreign stream, as for NativeStream.
  template <class Source>
  CudaQueue(Gpu& gpu, Source source) : gpu_(gpu), stream_(gpu.context, source) {}

  Executor& executor() override { return executor_; }
  std::unique_ptr<Batch> make_batch(Holding holding) override {
    return cuda::make_batch(launcher_, holding);
  }
  [[nodiscard]] void* native() const override { return stream_.get(); }
  std::byte* allocate(uint64_t nbytes) override { return outlet_.allocate(nbytes); }
  void deallocate(Block block) noexcept override { outlet_.deallocate(block); }

  void synchronize() override;
  bool idle() override;
  std::unique_ptr<Marker> mark(Timing timing) override;
  void wait_for(const Marker& marker) override;
  std::unique_ptr<Recorder> make_recorder() override;

 private:
  Gpu& gpu_;
  NativeStream stream_;
  Pool::Outlet outlet_{gpu_.pool, stream_.get()};
  Launcher launcher_{gpu_, stream_.get(), *this, nullptr};
  CudaExecutor executor_{launcher_};
};

}  // namespace weft::impl::cuda
