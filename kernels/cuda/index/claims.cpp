#include "kernels/cuda/index/claims.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "kernels/cuda/index/operand_plans.hpp"

namespace weft::impl::cuda {
namespace {

using namespace index_tuning;

constexpr KernelTemplate k_winners{"kernels/cuda/index/device/winners.cuh", "Winners", {"run"}};

}  // namespace

bool Claims::are_needed(const ScatterTask& task) {
  if (task.how != Combine::set || task.unique || task.span == 0) {
    return false;
  }
  for (int axis = 0; axis < task.space.rank(); ++axis) {
    if (task.space.strides[Indexing::k_table][axis] == 0 &&
        task.space.strides[Indexing::k_list][axis] != 0) {
      return true;
    }
  }
  return false;
}

Claims::Claims(const ScatterTask& task, const DeviceProperties& gpu)
    : task_(task),
      word_size_(only_copies(task) ? join_into_words(task_) : item_size(task.table.dtype)),
      claiming_(task_) {
  split_axes();
  number_keys();
  claiming_.space.strides[Indexing::k_list] = row_major_strides(claiming_.space.shape);
  for (IterationSpace* space : {&claiming_.space, &keys_, &claimants_, &row_}) {
    collapse_in_row_major_order(*space);
  }
  if (keys_.size() / claimants_.size() >= k_most_keys_per_claimant) {
    entries_ =
        suits_hashing(as_scatter(nullptr), gpu) ? ClaimEntries::hashed : ClaimEntries::sorted;
  }
}

void Claims::split_axes() {
  IterationSpace& space = claiming_.space;
  row_ = space;
  row_.strides.truncate(Indexing::k_first_index);
  for (int axis = space.rank() - 1; axis >= 0; --axis) {
    const bool is_in_row =
        space.strides[Indexing::k_table][axis] != 0 &&
        std::all_of(space.strides.begin() + Indexing::k_first_index, space.strides.end(),
                    [axis](const Dims& strides) { return strides[axis] == 0; });
    (is_in_row ? space : row_).erase_axis(axis);
  }
  claimants_ = {space.shape, {space.strides[Indexing::k_list]}};
}

// Keys have no gaps, and rise in the order of the table's memory.
void Claims::number_keys() {
  struct KeyAxis {
    int64_t extent;
    int64_t* stride;
  };
  std::vector<KeyAxis> axes;
  for (IndexedAxis& axis : claiming_.axes) {
    axes.push_back({axis.extent, &axis.stride});
  }
  for (int axis = 0; axis < claiming_.space.rank(); ++axis) {
    if (int64_t& stride = claiming_.space.strides[Indexing::k_table][axis]; stride != 0) {
      axes.push_back({claiming_.space.shape[axis], &stride});
    }
  }
  std::ranges::sort(axes, {}, [](const KeyAxis& axis) { return std::abs(*axis.stride); });

  keys_.strides.push_back({});
  claiming_.lowest_offset = 0;
  claiming_.span = 1;
  for (const auto& [extent, stride] : axes) {
    keys_.shape.insert(0, extent);
    keys_.strides[0].insert(0, *stride);
    *stride = claiming_.span;
    claiming_.span *= extent;
  }
}

int64_t Claims::entry_count() const {
  if (entries_ == ClaimEntries::hashed) {
    return hashed_total_count(claiming_);
  }
  return entries_ == ClaimEntries::sorted ? claimants_.size() : keys_.size();
}

DType Claims::key_dtype() const {
  if (entries_ == ClaimEntries::sorted) {
    return SortedLists::key_dtype(as_scatter(nullptr));
  }
  return needs_wide_index(claiming_) ? DType::int64 : DType::int32;
}

DType Claims::number_dtype() const {
  return claimants_.size() <= UINT32_MAX ? DType::uint32 : DType::uint64;
}

int64_t Claims::nbytes() const {
  return entries_ == ClaimEntries::hashed ? hashed_totals_nbytes(as_scatter(nullptr))
                                          : entry_count() * item_size(number_dtype());
}

ScatterTask Claims::as_scatter(std::byte* entries) const {
  ScatterTask task{claiming_, Combine::max};
  task.table = {entries, number_dtype()};
  task.list = {nullptr, number_dtype()};
  return task;
}

KernelPlan Claims::plan_winners(const void* entries, const int64_t* order) const {
  // A thread moves several words of one row, as long as its team still covers a sector.
  const bool shares_entry =
      row_.size() * word_size_ >= int64_t{k_winner_thread_words} * k_sector_bytes;
  const int64_t least_team = ceil_divide(row_.size(), shares_entry ? k_winner_thread_words : 1);
  const bool ends_in_row = task_.moves_rows() && task_.space.strides[Indexing::k_table].back() != 0;
  const int64_t abreast = ends_in_row ? std::min(least_team, task_.space.shape.back()) : 1;
  const int64_t team = ceil_divide(least_team, abreast) * abreast;
  const int64_t members = entry_count() * team;

  const bool wide_index = needs_wide_index(task_) || members >= k_narrow_limit;
  KernelPlan plan{{&k_winners, wide_index}, ParameterList(wide_index)};
  plan.spec.settings = {{"shares_entry", shares_entry ? 1 : 0},
                        {"has_rows", row_.size() > 1 ? 1 : 0},
                        {"entries", static_cast<int>(entries_)},
                        {"key_rank", keys_.rank()},
                        {"claimant_rank", claimants_.rank()},
                        {"row_rank", row_.rank()},
                        {"word_size", word_size_},
                        {"casts", only_copies(task_) ? 0 : 1},
                        {"is_boolean", task_.list.dtype == DType::boolean ? 1 : 0}};
  // Copies of any dtype share their kernels.
  plan.spec.types = {{"Key", key_dtype()},
                     {"Number", number_dtype()},
                     {"Element", only_copies(task_) ? DType::uint8 : task_.table.dtype},
                     {"Source", only_copies(task_) ? DType::uint8 : task_.list.dtype}};
  plan.parameters.add_walk(keys_);
  plan.parameters.add_walk(claimants_);
  plan.parameters.add_walk(row_);
  plan.parameters.add(WinnersParameters{.row_length = row_.size(),
                                        .team_size = team,
                                        .abreast = plan.parameters.divisor(abreast),
                                        .entry_count = plan.parameters.divisor(entry_count()),
                                        .member_count = members,
                                        .entries = AnyAddress(entries),
                                        .order = AnyAddress(order),
                                        .key_count = keys_.size(),
                                        .table = AnyAddress(task_.table.data),
                                        .list = AnyAddress(task_.list.data)});
  plan.blocks = {ceil_divide(members, k_block_size * (shares_entry ? 1 : k_winner_thread_words))};
  return plan;
}

}  // namespace weft::impl::cuda
