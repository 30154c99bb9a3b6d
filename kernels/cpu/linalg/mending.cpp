#include <algorithm>

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/cpu/engine/parallel.hpp"
#include "kernels/cpu/engine/pool.hpp"
#include "kernels/cpu/linalg/execute.hpp"

namespace weft::impl::cpu {

void mend(DType dtype, const scalar::Mending& mending) {
  if (std::all_of(mending.flags, mending.flags + mending.items(), std::logical_not())) {
    return;
  }
  visit_dtype(dtype, [&]<class Tag>(Tag) {
    using T = typename Tag::Type;
    if constexpr (scalar::Float<T> || scalar::ComplexNumber<T>) {
      const Scratch<T> room(mending.items() * mending.side);
      parallel_for(mending.items(), 1, [&](int64_t first, int64_t last) {
        T* const own_room = room.data() + (first * mending.side);
        for (int64_t item = first; item < last; ++item) {
          mending.mend_if_flagged(scalar::Solo<false>(), item, own_room);
        }
      });
    } else {
      fail(ErrorCode::internal, "factors cannot be ", dtype);
    }
  });
}

}  // namespace weft::impl::cpu
