#include "capi/runtime/graph.hpp"
#include "capi/entry/boundary.hpp"

using namespace weft::impl;

WeftError* WeftStream_BeginCapture(const WeftStream* stream) {
  return guarded(__func__, [&] { checked(stream, "stream").begin_capture(); });
}

WeftError* WeftStream_EndCapture(const WeftStream* stream, WeftGraph** out) {
  return returning(__func__, out, [&] { return checked(stream, "stream").end_capture(); });
}

WeftError* WeftStream_AbortCapture(const WeftStream* stream) {
  return guarded(__func__, [&] { checked(stream, "stream").abort_capture(); });
}

int32_t WeftStream_IsCapturing(const WeftStream* stream) {
  return fact(stream, [](const Stream& known) { return known.is_capturing() ? 1 : 0; });
}

WeftError* WeftGraph_Launch(const WeftGraph* graph, const WeftStream* stream) {
  return guarded(__func__, [&] {
    const Graph& known = checked(graph, "graph");
    known.launch(stream != nullptr ? checked(stream, "stream") : known.stream());
  });
}

const WeftStream* WeftGraph_GetStream(const WeftGraph* graph) {
  return fact(graph,
              [](const Graph& known) { return handle_of<const WeftStream>(&known.stream()); });
}

void WeftGraph_Retain(const WeftGraph* graph) {
  retain(graph);
}

void WeftGraph_Release(const WeftGraph* graph) {
  release(graph);
}
