// One thread applies the values in order, so every result is repeatable.

#include <unordered_map>

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/cpu/block_functions.hpp"
#include "kernels/cpu/index/execute.hpp"
#include "kernels/cpu/index/located_tile.hpp"
#include "kernels/cpu/pool.hpp"

namespace weft::impl::cpu {
namespace {

// Gives a tile's values side by side, in the table's dtype.
class ValueReader {
 public:
  explicit ValueReader(const ScatterTask& task)
      : list_(task.list),
        to_truth_(list_.dtype == DType::boolean ? find_cast_function(list_.dtype, list_.dtype)
                                                : nullptr),
        cast_(list_.dtype != task.table.dtype ? find_cast_function(list_.dtype, task.table.dtype)
                                              : nullptr) {}

  const void* read(const LocatedTile& located) {
    const Tile tile = located.tile();
    const void* values = list_.data + (located.list().offset * item_size(list_.dtype));
    if (!located.list().is_dense(tile)) {
      copy_tile(reinterpret_cast<std::byte*>(packed_.data()), Placement::dense(tile), list_.data,
                located.list(), tile, item_size(list_.dtype));
      values = packed_.data();
    }
    if (to_truth_ != nullptr) {
      to_truth_(packed_.data(), values, nullptr, tile.size());
      values = packed_.data();
    }
    if (cast_ != nullptr) {
      cast_(cast_values_.data(), values, nullptr, tile.size());
      values = cast_values_.data();
    }
    return values;
  }

 private:
  Operand list_;
  BlockFunction to_truth_;
  BlockFunction cast_;
  std::array<uint64_t, LocatedTile::k_capacity> packed_;
  std::array<uint64_t, LocatedTile::k_capacity> cast_values_;
};

template <class T, class Apply>
void apply_tile(const LocatedTile& located, const T* values, Apply apply) {
  const int64_t* offsets = located.offsets();
  const int64_t count = located.run_count();
  const int64_t length = located.run_length();
  const int64_t stride = located.run_stride();
  if (length == 1 && !located.met_bad_index()) {
    for (int64_t run = 0; run < count; ++run) {
      apply(offsets[run], values[run]);
    }
    return;
  }
  for (int64_t run = 0; run < count; ++run, values += length) {
    if (const int64_t start = offsets[run]; start != LocatedTile::k_bad_offset) {
      for (int64_t i = 0; i < length; ++i) {
        apply(start + (i * stride), values[i]);
      }
    }
  }
}

// Calls apply(offset in the table, value) for each value. Returns whether an index was bad.
template <class T, class Apply>
bool apply_all(const ScatterTask& task, const Apply& apply) {
  const TileGrid grid = LocatedTile::grid_of(task);
  LocatedTile located(task, grid);
  ValueReader reader(task);
  for (int64_t number = 0; number < grid.count(); ++number) {
    located.move_to(number);
    apply_tile(located, static_cast<const T*>(reader.read(located)), apply);
  }
  return located.met_bad_index();
}

template <Combine How, class T>
bool combine_all(const ScatterTask& task) {
  T* table = reinterpret_cast<T*>(task.table.data);
  return apply_all<T>(task, [table](int64_t offset, T value) {
    table[offset] = scalar::combine<How>(table[offset], value);
  });
}

// Sums in float, and rounds once for each element.
template <scalar::Half T>
bool add_halves(const ScatterTask& task) {
  const auto nothing = scalar::neutral<Combine::add, float>();
  const auto merge = [table = reinterpret_cast<T*>(task.table.data)](int64_t offset, float sum) {
    if (!scalar::is_neutral<Combine::add>(sum)) {
      table[offset] = T(table[offset] + sum);
    }
  };

  if (!task.is_dense()) {
    std::unordered_map<int64_t, float> sums;
    const bool met_bad_index = apply_all<T>(task, [&](int64_t offset, T value) {
      sums.try_emplace(offset, nothing).first->second += value;
    });
    for (const auto& [offset, sum] : sums) {
      merge(offset, sum);
    }
    return met_bad_index;
  }

  const Scratch<float> sums(task.span);
  std::fill_n(sums.data(), task.span, nothing);
  const bool met_bad_index = apply_all<T>(
      task, [&](int64_t offset, T value) { sums[offset - task.lowest_offset] += value; });
  for (int64_t slot = 0; slot < task.span; ++slot) {
    merge(task.lowest_offset + slot, sums[slot]);
  }
  return met_bad_index;
}

template <class T>
bool scatter(const ScatterTask& task) {
  switch (task.how) {
    case Combine::set:
      return combine_all<Combine::set, scalar::Bits<T>>(task);
    case Combine::min:
      return combine_all<Combine::min, T>(task);
    case Combine::max:
      return combine_all<Combine::max, T>(task);
    default:
      if constexpr (scalar::Half<T>) {
        return add_halves<T>(task);
      } else {
        return combine_all<Combine::add, T>(task);
      }
  }
}

}  // namespace

void execute(const ScatterTask& task) {
  if (visit_dtype(task.table.dtype,
                  [&]<class Tag>(Tag) { return scatter<typename Tag::Type>(task); })) {
    report_bad_index(task);
  }
}

}  // namespace weft::impl::cpu
