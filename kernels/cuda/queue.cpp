#include "kernels/cuda/queue.hpp"

#include "kernels/cuda/driver/event.hpp"
#include "kernels/cuda/recorder.hpp"
#include "kernels/support/log.hpp"

namespace weft::impl::cuda {

NativeStream::NativeStream(const Context& context, int priority)
    : context_(context), is_owned_(true) {
  const Context::Scope scope(context);
  context.call(driver().cuStreamCreateWithPriority, &stream_, CU_STREAM_NON_BLOCKING, priority);
}

NativeStream::~NativeStream() {
  if (is_owned_) {
    context_.clean_up([&] { context_.call(driver().cuStreamDestroy, stream_); });
  }
}

int NativeStream::priority() const {
  const Context::Scope scope(context_);
  int priority = 0;
  context_.call(driver().cuStreamGetPriority, stream_, &priority);
  return priority;
}

void CudaQueue::synchronize() {
  const WaitTimer timer;
  const Context::Scope scope(gpu_.context);
  gpu_.context.call(driver().cuStreamSynchronize, stream_.get());
}

bool CudaQueue::idle() {
  return gpu_.context.is_done(driver().cuStreamQuery, stream_.get());
}

std::unique_ptr<Marker> CudaQueue::mark(Timing timing) {
  auto event = std::make_unique<CudaEvent>(gpu_.context, timing);
  event->record(stream_.get());
  return event;
}

void CudaQueue::wait_for(const Marker& marker) {
  if (const auto* event = dynamic_cast<const CudaEvent*>(&marker)) {
    event->hold(gpu_.context, stream_.get());
  } else {
    marker.wait();
  }
}

std::unique_ptr<Recorder> CudaQueue::make_recorder() {
  return cuda::make_recorder(gpu_, *this, stream_.priority());
}

}  // namespace weft::impl::cuda
