// Copies between ordinary host memory and a GPU, beside cudaMemcpy with pinned and plain memory.
#include "tests/bench/check.hpp"
#include "tests/bench/gpu.hpp"
#include "tests/bench/input.hpp"
#include "tests/bench/report.hpp"
#include "tests/bench/rows.hpp"
#include "tests/bench/timing.hpp"

namespace weft::bench {
namespace {

constexpr double k_target_over_pinned = 1.6;

std::shared_ptr<void> allocate_pinned(std::size_t nbytes) {
  void* data = nullptr;
  check_cuda(cudaMallocHost(&data, nbytes));
  return {data, cudaFreeHost};
}

template <class WeftCopy, class PlainCopy>
void compare(const std::string& name, const WeftCopy& weft_copy, const PlainCopy& plain_copy,
             void* ordinary, void* pinned) {
  const double seconds = wall_seconds(5, 1, weft_copy);
  const double floor = wall_seconds(5, 1, [&] { plain_copy(pinned); });
  const double plain = wall_seconds(3, 1, [&] { plain_copy(ordinary); });
  report_cost(name, seconds, k_target_over_pinned * floor,
              {{"pinned", floor}, {"cudaMemcpy", plain}});
}

// One row for both directions, since the host buffers take longer to make than to copy.
void measure_transfers(const std::string& /*name*/) {
  const Input x({large_size()});
  const Expected expected = [&](std::int64_t i) { return x[i]; };
  const std::uint64_t nbytes = WeftArray_GetNBytes(x.get());
  const std::string amount = std::to_string(nbytes >> 20) + " MiB";
  void* on_device = WeftArray_GetData(x.get());
  std::vector<float> host(x.size());
  const std::shared_ptr<void> pinned = allocate_pinned(nbytes);

  const auto download = [&] { check(WeftArray_ToHost(x.get(), host.data(), nbytes)); };
  download();
  check_values(host.data(), x.size(), expected);
  compare(
      "download " + amount, download, [&](void* to) { copy_memory(to, on_device, nbytes); },
      host.data(), pinned.get());

  const auto upload = [&] {
    return make_array(WeftArray_FromHost, stream(), x.dtype(), x.shape().data(), 1, host.data(),
                      nbytes);
  };
  check_values(upload(), expected);
  compare(
      "upload " + amount, upload, [&](void* from) { copy_memory(on_device, from, nbytes); },
      host.data(), pinned.get());
}

const AddRows k_rows = {{"download and upload", Group::costs, Needs::gpu, measure_transfers}};

}  // namespace
}  // namespace weft::bench
