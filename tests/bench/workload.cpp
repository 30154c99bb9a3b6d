#include "tests/bench/workload.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>
#include <utility>

#include "tests/bench/machine.hpp"
#include "tests/bench/random.hpp"
#include "tests/bench/report.hpp"
#include "tests/bench/timing.hpp"

namespace weft::bench {
namespace {

std::set<std::int64_t> sample_positions(std::int64_t size) {
  std::set<std::int64_t> positions;
  for (std::int64_t index = 0; index < std::min<std::int64_t>(size, 20); ++index) {
    positions.insert({index, size - 1 - index});
  }
  for (std::int64_t index = 0; index < 40; ++index) {
    const auto position = static_cast<std::int64_t>(random_bits(0, index) >> 1) % size;
    // Round positions are where one block's work meets the next one's.
    positions.insert({position, position / 4096 * 4096, position / 65536 * 65536});
  }
  return positions;
}

bool agree(WeftDType dtype, double got, double wanted) {
  const double error = std::abs(got - wanted) / std::max(std::abs(wanted), 0.05);
  switch (dtype) {
    case WEFT_DTYPE_UINT8:
      return got == static_cast<std::uint8_t>(static_cast<std::int64_t>(wanted));
    case WEFT_DTYPE_FLOAT16:
      return error < 1e-3;
    case WEFT_DTYPE_FLOAT32:
      return error < 2e-5;
    case WEFT_DTYPE_FLOAT64:
      return error < 1e-9;
    default:
      return got == wanted;
  }
}

void measure(const std::string& name, double target, const Workload& workload) {
  check(WeftDevice_Synchronize(device()));
  check(WeftDevice_ResetPoolPeak(device()));
  ArrayPtr result = workload.call();
  check(WeftDevice_Synchronize(device()));
  std::uint64_t in_use = 0;
  std::uint64_t peak = 0;
  check(WeftDevice_GetPoolStats(device(), &in_use, nullptr, &peak));

  if (shape_of(result) != workload.shape) {
    throw std::runtime_error("Weft's result has the wrong shape");
  }
  check_values(result, workload.expected);
  const WeftDType dtype = WeftArray_GetDType(result.get());
  const std::int64_t size = WeftArray_GetSize(result.get());
  const double bytes = workload.bytes_read + static_cast<double>(WeftArray_GetNBytes(result.get()));
  result.reset();

  ArrayResult line{.seconds = device_seconds(workload.call),
                   .limit = bytes / (2 * sizeof(float) * static_cast<double>(large_size())),
                   .target = target,
                   .scratch = peak - in_use,
                   .peers = {}};
  for (const Peer& peer : workload.peers) {
    workload.restore();
    check_values(peer.name, peer.call().get(), dtype, size, workload.expected);
    line.peers.push_back({peer.name, device_seconds(peer.call)});
  }
  report_array(name, line);
}

}  // namespace

void check_values(const std::string& who, const void* data, WeftDType dtype, std::int64_t size,
                  const Expected& expected) {
  for (const std::int64_t position : sample_positions(size)) {
    const double got = read_element(data, dtype, position);
    const double wanted = expected(position);
    if (!agree(dtype, got, wanted)) {
      std::ostringstream message;
      message.precision(12);
      message << who << " gave " << got << " at " << position << ", not " << wanted;
      throw std::runtime_error(message.str());
    }
  }
}

void check_values(const ArrayPtr& result, const Expected& expected) {
  check(WeftStream_Synchronize(WeftArray_GetStream(result.get())));
  check_values("Weft", WeftArray_GetData(result.get()), WeftArray_GetDType(result.get()),
               WeftArray_GetSize(result.get()), expected);
}

Row target_row(std::string name, double target, std::function<Workload()> make) {
  return {
      std::move(name), Group::targets, Needs::any_device,
      [target, make = std::move(make)](const std::string& row) { measure(row, target, make()); }};
}

Row neighbour_row(std::string name, std::function<Workload()> make) {
  Row row = target_row(std::move(name), 0, std::move(make));
  row.group = Group::neighbours;
  return row;
}

}  // namespace weft::bench
