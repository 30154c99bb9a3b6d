#include "kernels/cpu/elementwise/strided_arithmetic.hpp"

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/common/op_dispatch.hpp"
#include "kernels/cpu/elementwise/tuning.hpp"
#include "kernels/cpu/engine/first_nan.hpp"
#include "kernels/cpu/engine/parallel.hpp"
#include "kernels/cpu/engine/simplify.hpp"
#include "kernels/cpu/engine/tiles.hpp"

namespace weft::impl::cpu {
namespace {

using namespace elementwise_tuning;

struct Line {
  const std::byte* data;
  int64_t step;  // in bytes
};

template <Op Value, class T>
void combine_lines(std::byte* out, int64_t out_step, Line a, Line b, int64_t count) {
#pragma GCC unroll 2
  for (int64_t i = 0; i < count; ++i, out += out_step, a.data += a.step, b.data += b.step) {
    *reinterpret_cast<T*>(out) = FirstNanWins<OpTag<Value>>::apply(
        *reinterpret_cast<const T*>(a.data), *reinterpret_cast<const T*>(b.data));
  }
}

using CombineLines = void (*)(std::byte*, int64_t, Line, Line, int64_t);

template <class T>
CombineLines find_for(Op op) {
  switch (op) {
    case Op::add:
      return combine_lines<Op::add, T>;
    case Op::subtract:
      return combine_lines<Op::subtract, T>;
    case Op::multiply:
      return combine_lines<Op::multiply, T>;
    default:
      return nullptr;
  }
}

CombineLines find_combine_lines(Op op, DType dtype) {
  if (is_integer(dtype)) {
    return visit_integer_width(item_size(dtype),
                               [&]<class Word>(Word) { return find_for<Word>(op); });
  }
  if (dtype == DType::float32) {
    return op == Op::divide ? combine_lines<Op::divide, float> : find_for<float>(op);
  }
  if (dtype == DType::float64) {
    return op == Op::divide ? combine_lines<Op::divide, double> : find_for<double>(op);
  }
  return nullptr;
}

bool is_stored(const ElementwiseTask& task, const Node& node) {
  return is_fixed(node) ||
         (node.kind == NodeKind::input && !task.operands[node.input].is_position());
}

}  // namespace

bool try_strided_arithmetic(const ElementwiseTask& task) {
  const auto has_gaps = [](const Dims& strides) { return std::abs(strides.back()) > 1; };
  const Node& result = task.program.result();
  if (task.program.results.size() > 1 || result.kind != NodeKind::apply ||
      task.space.shape.back() < k_least_strided_columns ||
      std::ranges::none_of(task.space.strides, has_gaps)) {
    return false;
  }
  const CombineLines combine = find_combine_lines(result.op, result.dtype);
  const Node& a = task.program.nodes[result.arguments[0]];
  const Node& b = task.program.nodes[result.arguments[1]];
  if (combine == nullptr || !is_stored(task, a) || !is_stored(task, b)) {
    return false;
  }

  const int size = item_size(result.dtype);
  const TileGrid grid(task.space, k_strided_tile_size, k_strided_tile_size);
  const int64_t grain = k_parallel_grain / grid.full_tile().size();
  parallel_for(grid.count(), grain, [&](int64_t first, int64_t last) {
    Placements at;
    const auto line_of = [&](const Node& node, int64_t row) {
      if (is_fixed(node)) {
        return Line{reinterpret_cast<const std::byte*>(&node.bits), 0};
      }
      const int input = node.input;
      return Line{task.operands[input].data + (at[input].offset_of(row, 0) * size),
                  at[input].column_stride * size};
    };
    for (int64_t number = first; number < last; ++number) {
      const Tile tile = grid.locate(number, at);
      for (int64_t row = 0; row < tile.rows; ++row) {
        const Placement& to = at[task.operands.output_number()];
        combine(task.operands.output().data + (to.offset_of(row, 0) * size),
                to.column_stride * size, line_of(a, row), line_of(b, row), tile.columns);
      }
    }
  });
  return true;
}

}  // namespace weft::impl::cpu
