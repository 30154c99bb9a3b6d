#include "kernels/cpu/scan/cuts.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/common/error.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/tiles.hpp"
#include "kernels/scalar/scan_steps.hpp"

namespace weft::impl::cpu {
namespace {

template <class T>
void read_offsets(const std::byte* data, int64_t first, int64_t stride, std::span<int64_t> out) {
  for (int64_t& offset : out) {
    offset = scalar::cast<int64_t>(reinterpret_cast<const T*>(data)[first]);
    first += stride;
  }
}

}  // namespace

Cuts::Cuts(const ScanTask& task)
    : offsets_(task.offsets.value_or(SegmentOffsets())), length_(task.length) {
  if (count() == 0) {
    return;
  }
  read_ = visit_dtype(offsets_.operand.dtype,
                      []<class Element>(Element) { return &read_offsets<typename Element::Type>; });
  std::atomic<bool> is_bad = false;
  parallel_for(count(), k_parallel_grain, [&](int64_t first, int64_t last) {
    std::array<int64_t, k_batch> batch;  // NOLINT(*-member-init): written before it is read
    int64_t previous = first > 0 ? (*this)[first - 1] : 0;
    for (; first < last && !is_bad; first += k_batch) {
      const std::span places(batch.data(), std::min(k_batch, last - first));
      read(first, places);
      if (places.front() < previous || places.back() > length_ || !std::ranges::is_sorted(places)) {
        is_bad = true;
      }
      previous = places.back();
    }
  });
  if (is_bad) {
    fail(ErrorCode::out_of_range, offsets_.complaint, ", of extent ", length_);
  }
}

void Cuts::read(int64_t first, std::span<int64_t> places) const {
  const int64_t stride = offsets_.stride;
  if (!offsets_.mirrored) {
    return read_(offsets_.operand.data, first * stride, stride, places);
  }
  read_(offsets_.operand.data, (count() - 1 - first) * stride, -stride, places);
  for (int64_t& place : places) {
    place = scalar::subtract(length_, place);  // it wraps, as offsets may not be checked yet
  }
}

int64_t Cuts::first_after(int64_t place) const {
  return scalar::first_after(*this, place, 0, count());
}

int64_t Cuts::start_of(int64_t place) const {
  const int64_t next = first_after(place);
  return next > 0 ? (*this)[next - 1] : 0;
}

}  // namespace weft::impl::cpu
