// Leaving calls pending, and running them when they are needed. capi/runtime/pending_use.hpp has
// the functions that the runtime calls.
#pragma once

#include "capi/fusion/flush.hpp"
#include "capi/fusion/request.hpp"

namespace weft::impl::fusion {

// Returns false, having changed nothing, if the steps should run at once and alone.
bool try_to_defer(Request& request);

// Each starts the pending work of all threads. Only Extent::all reaches dormant tapes.
void start_work(const Stream& stream, Extent extent = Extent::finished);
void start_work(const Device& device, Extent extent = Extent::finished);
// Starts the stream's work on shared memory.
void start_shared_work(const Stream& stream);

// Before a capture ends, and before it is aborted.
void finish_captured_work(const Stream& stream);
void drop_captured_work(const Stream& stream) noexcept;
// The references to a stream that pending work holds.
int64_t references_to(const Stream& stream);

}  // namespace weft::impl::fusion
