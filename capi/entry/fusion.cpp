#include "capi/entry/arguments.hpp"
#include "capi/fusion/deferring.hpp"

using namespace weft::impl;

static_assert(static_cast<int>(FusionFlag::off) == WEFT_FUSION_OFF &&
              static_cast<int>(FusionFlag::at_once) == WEFT_FUSION_AT_ONCE &&
              static_cast<int>(FusionFlag::collected_handles) == WEFT_FUSION_COLLECTED_HANDLES &&
              static_cast<int>(FusionFlag::shared_threads) == WEFT_FUSION_SHARED_THREADS);

WeftError* WeftStream_SetFusionFlags(const WeftStream* stream, uint64_t flags) {
  return guarded(__func__, [&] {
    check_flags(flags, WEFT_FUSION_OFF | WEFT_FUSION_AT_ONCE | WEFT_FUSION_COLLECTED_HANDLES |
                           WEFT_FUSION_SHARED_THREADS);
    checked(stream, "stream").set_fusion_flags(flags);
  });
}

uint64_t WeftStream_GetFusionFlags(const WeftStream* stream) {
  return fact(stream, [](const Stream& known) { return known.fusion_flags(); });
}

WeftError* WeftStream_Flush(const WeftStream* stream) {
  return guarded(__func__, [&] {
    const Stream& known = checked(stream, "stream");
    if (known.is_capturing()) {
      fusion::finish_captured_work(known);
    } else {
      fusion::start_work(known);
    }
  });
}

WeftError* WeftStream_BeginFusion(const WeftStream* stream) {
  return guarded(__func__, [&] { checked(stream, "stream").begin_fusion_scope(); });
}

WeftError* WeftStream_EndFusion(const WeftStream* stream) {
  return guarded(__func__, [&] {
    Stream& known = checked(stream, "stream");
    Call::current().forbid_retry();
    if (known.end_fusion_scope()) {
      fusion::start_shared_work(known);
    }
  });
}

uint64_t WeftDevice_GetKernelCount(const WeftDevice* device) {
  return fact(device, [](const Device& known) { return known.backend().kernel_count(); });
}
