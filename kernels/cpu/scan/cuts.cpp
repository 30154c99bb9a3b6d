#include "kernels/cpu/scan/cuts.hpp"

#include <atomic>

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/common/error.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/tiles.hpp"
#include "kernels/scalar/scan_steps.hpp"

namespace weft::impl::cpu {
namespace {

template <class T>
int64_t read_offset(const std::byte* data, int64_t index) {
  return scalar::cast<int64_t>(reinterpret_cast<const T*>(data)[index]);
}

}  // namespace

Cuts::Cuts(const ScanTask& task)
    : offsets_(task.offsets.value_or(SegmentOffsets())), length_(task.length) {
  if (count() == 0) {
    return;
  }
  read_ = visit_dtype(offsets_.operand.dtype,
                      []<class Element>(Element) { return &read_offset<typename Element::Type>; });
  std::atomic<bool> is_bad = false;
  parallel_for(count(), k_parallel_grain, [&](int64_t first, int64_t last) {
    int64_t previous = first > 0 ? stored(first - 1) : 0;
    for (int64_t number = first; number < last; ++number) {
      const int64_t offset = stored(number);
      if (offset < previous || offset > length_) {
        is_bad = true;
        return;
      }
      previous = offset;
    }
  });
  if (is_bad) {
    fail(ErrorCode::out_of_range, offsets_.complaint, ", of extent ", length_);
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
