#include "kernels/cuda/foreign_streams.hpp"

#include "kernels/cuda/event.hpp"

namespace weft::impl::cuda {
namespace {

struct Shields {
  ForkSafeMutex mutex;
  int count = 0;
};

Shields& shields() {
  static auto* const instance = new Shields;
  return *instance;
}

// For the legacy stream: whether a stream that synchronises with it is capturing.
bool is_capturing(const Context& context, CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  const CUresult result = driver().cuStreamIsCapturing.call(stream, &status);
  if (result == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT) {
    return true;
  }
  context.check(result, driver().cuStreamIsCapturing.name);
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

// Returns false if a capture is in the way.
bool record_all_work(const Context& context, CudaEvent& event) {
  const std::scoped_lock lock(shields().mutex);
  if (shields().count > 0) {
    return false;
  }
  const CUresult result = event.record_context();
  if (result == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED) {
    return false;
  }
  context.check(result, driver().cuCtxRecordEvent.name);
  return true;
}

}  // namespace

void check_foreign_stream(const Context& context, CUstream stream, std::string_view name) {
  CUcontext owner = nullptr;
  if (driver().cuStreamGetCtx.call(stream, &owner) != CUDA_SUCCESS || owner != context.handle()) {
    refuse(name, " is not a stream of the primary context of ", context.properties().selector);
  }
}

void hold_foreign_stream(const Context& context, CUstream stream, const Marker& marker,
                         std::string_view name) {
  const Context::Scope scope(context);
  check_foreign_stream(context, stream, name);
  if (is_capturing(context, stream)) {
    refuse(name, " is capturing, and so cannot wait for work outside its capture");
  }
  dynamic_cast<const CudaEvent&>(marker).hold(context, stream);
}

std::unique_ptr<Marker> mark_foreign_stream(const Context& context, CUstream stream) {
  const Context::Scope scope(context);
  auto event = std::make_unique<CudaEvent>(context);
  if (stream != CU_STREAM_LEGACY && stream != CU_STREAM_PER_THREAD) {
    // Any use of a destroyed stream is undefined, and nothing tells whether this one is.
    return record_all_work(context, *event) ? std::move(event) : nullptr;
  }
  // The legacy stream follows the per-thread streams of all threads.
  if (is_capturing(context, CU_STREAM_LEGACY)) {
    return nullptr;
  }
  event->record(CU_STREAM_LEGACY);
  return event;
}

CaptureShield::CaptureShield() {
  const std::scoped_lock lock(shields().mutex);
  ++shields().count;
}

CaptureShield::~CaptureShield() {
  const std::scoped_lock lock(shields().mutex);
  --shields().count;
}

}  // namespace weft::impl::cuda
