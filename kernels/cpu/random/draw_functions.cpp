#include "kernels/cpu/random/draw_functions.hpp"

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/cpu/highway_targets.hpp"
#include "kernels/scalar/distributions.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/random/draw_functions.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weft::impl::cpu::HWY_NAMESPACE {
namespace {

// The loops are plain, for the compiler to vectorise.
template <class Source>
void draw_blocks(const RandomTask& task, uint64_t position, int64_t count, void* out) {
  const Source source({task.seed, {task.draw.parameters[0], task.draw.parameters[1]}});
  auto* values = static_cast<typename Source::Value*>(out);
  if constexpr (requires { &Source::try_draw; }) {
    std::array<uint32_t, k_most_blocks> rejected;
    for (int64_t block = 0; block < count; ++block) {
      rejected[block] = source.try_draw(position + block, values + (block * Source::k_lanes));
    }
    for (int64_t block = 0; block < count; ++block) {
      if (rejected[block] != 0) {
        source.draw(position + block, values + (block * Source::k_lanes));
      }
    }
  } else {
    for (int64_t block = 0; block < count; ++block) {
      source.draw(position + block, values + (block * Source::k_lanes));
    }
  }
}

template <template <class, scalar::Float> class Source>
DrawFunction draw_floats(DType dtype) {
  switch (dtype) {
    case DType::float16:
      return draw_blocks<Source<float16, float>>;
    case DType::bfloat16:
      return draw_blocks<Source<bfloat16, float>>;
    case DType::float32:
      return draw_blocks<Source<float, float>>;
    default:
      return draw_blocks<Source<double, double>>;
  }
}

DrawFunction draw_of_target(const RandomTask& task) {
  if (task.draw.distribution == Distribution::uniform) {
    return draw_floats<scalar::Uniform>(task.output.dtype);
  }
  if (task.draw.distribution == Distribution::normal) {
    return draw_floats<scalar::Normal>(task.output.dtype);
  }
  if (task.draw.working == DType::uint64) {
    return draw_blocks<scalar::Integers<uint64_t, uint64_t>>;
  }
  return visit_width(item_size(task.output.dtype), []<class T>(T) -> DrawFunction {
    return draw_blocks<scalar::Integers<T, uint32_t>>;
  });
}

}  // namespace
}  // namespace weft::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::impl::cpu {

HWY_EXPORT(draw_of_target);

DrawFunction find_draw_function(const RandomTask& task) {
  return HWY_DYNAMIC_DISPATCH(draw_of_target)(task);
}

}  // namespace weft::impl::cpu
#endif
