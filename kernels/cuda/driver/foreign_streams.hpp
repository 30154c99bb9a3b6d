#pragma once

#include "kernels/common/foreign_streams.hpp"
#include "kernels/cuda/driver/context.hpp"

namespace weft::impl::cuda {

// Refuses a stream of another context. Needs a Scope.
void check_foreign_stream(const Context& context, CUstream stream, std::string_view name);

// See ForeignStreams.
void hold_foreign_stream(const Context& context, CUstream stream, const Marker& marker,
                         std::string_view name);
std::unique_ptr<Marker> mark_foreign_stream(const Context& context, CUstream stream);

// Stands for one capture of Weft's. While it exists, mark_foreign_stream() puts its work off.
class CaptureShield {
 public:
  CaptureShield();
  CaptureShield(const CaptureShield&) = delete;
  CaptureShield& operator=(const CaptureShield&) = delete;
  ~CaptureShield();

  // Says that the captured graph is about to be instantiated.
  static void count_instantiation();
};

}  // namespace weft::impl::cuda
