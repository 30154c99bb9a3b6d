#include "tests/bench/peers.hpp"

#if WEFT_BENCH_CUDA
#include "tests/bench/gpu.hpp"
#endif

namespace weft::bench {

#if WEFT_BENCH_CUDA
namespace {

using Buffer = std::shared_ptr<void>;

Buffer buffer_of(const Input& x) {
  return {x.array(), WeftArray_GetData(x.get())};
}

std::vector<Peer> cub_and_thrust(const std::function<Buffer(PeerLibrary)>& call) {
  if (!on_gpu()) {
    return {};
  }
  return {{"CUB", [call] { return call(PeerLibrary::cub); }},
          {"Thrust", [call] { return call(PeerLibrary::thrust); }}};
}

Buffer difference_pass(PeerLibrary library, const Input& x, const Buffer& from, bool keep_first) {
  Buffer to = peer_allocate(WeftArray_GetNBytes(x.get()));
  const std::int64_t pitch = x.size() / x.shape()[0];
  if (pitch == 1) {
    peer_adjacent_difference(library, x.dtype(), from.get(), to.get(), x.size());
    return to;
  }
  const auto* values = static_cast<const float*>(from.get());
  auto* out = static_cast<float*>(to.get());
  if (keep_first) {
    copy_memory(out, values, pitch * sizeof(float));
  }
  peer_subtract(library, values + pitch, values, out + pitch, x.size() - pitch);
  return to;
}

}  // namespace

std::vector<Peer> difference_peers(const Input& x, int passes, int dropped) {
  const std::uint64_t skipped = WeftArray_GetNBytes(x.get()) / x.shape()[0] * passes * dropped;
  return cub_and_thrust([=](PeerLibrary library) {
    Buffer result = buffer_of(x);
    for (int pass = 0; pass < passes; ++pass) {
      result = difference_pass(library, x, result, dropped == 0);
    }
    return Buffer(result, static_cast<char*>(result.get()) + skipped);
  });
}

std::vector<Peer> in_place_peers(const Input& x) {
  return cub_and_thrust([=](PeerLibrary library) {
    Buffer data = buffer_of(x);
    peer_adjacent_difference(library, x.dtype(), data.get(), data.get(), x.size());
    return data;
  });
}

std::vector<Peer> sum_peers(const Input& x) {
  if (!on_gpu()) {
    return {};
  }
  return {{"CUB", [=] {
             Buffer sum = peer_allocate(sizeof(float));
             cub_sum(static_cast<const float*>(WeftArray_GetData(x.get())),
                     static_cast<float*>(sum.get()), x.size());
             return sum;
           }}};
}

#else

std::vector<Peer> difference_peers(const Input& /*x*/, int /*passes*/, int /*dropped*/) {
  return {};
}

std::vector<Peer> in_place_peers(const Input& /*x*/) {
  return {};
}

std::vector<Peer> sum_peers(const Input& /*x*/) {
  return {};
}

#endif

}  // namespace weft::bench
