#pragma once

#include "kernels/common/backend.hpp"

namespace weft::impl {

// Ordering against streams of other libraries, which Weft neither queues work on nor keeps alive.
// A backend that has native streams implements this too.
class ForeignStreams : public Interface {
 public:
  // Holds the stream's later work until one of this backend's markers is reached. `name` is the
  // stream's in a refusal.
  virtual void hold_foreign(void* native, const Marker& marker, std::string_view name) = 0;

  // A point no earlier than the end of the work so far on a stream that was held, on any thread,
  // and may since have been destroyed. Null while a capture rules that out.
  virtual std::unique_ptr<Marker> mark_foreign(void* native) = 0;
};

}  // namespace weft::impl
