#include "kernels/cuda/index/index_groups.hpp"

#include <cstdlib>

namespace weft::impl::cuda {
namespace {

constexpr int k_line_bytes = 128;
// Grouping pays for so many indices, and so many more for each cache line of the table.
constexpr int64_t k_least_indices = int64_t{1} << 22U;
constexpr int64_t k_least_indices_per_line = 3;
constexpr int64_t k_shortest_run = 16;  // on average

constexpr int k_thread_cell_bytes = 64;
constexpr int k_sweeping_blocks = 2;  // for each multiprocessor
constexpr int k_ticket_bytes = 4096;

}  // namespace

IndexGroups::IndexGroups(const Indexing& words, int word_size, Use use, const DeviceProperties& gpu)
    : words_(words),
      word_size_(word_size),
      gpu_(gpu),
      least_footprint_(static_cast<int64_t>(gpu.cache_size) * (use == Use::gather ? 2 : 1)) {
  // A range shares the cache with its neighbours, and with the lists that pass through.
  const uint64_t range_bytes = gpu.cache_size / (use == Use::gather ? 4 : 8);
  const uint64_t range_words =
      std::max(std::bit_floor(range_bytes / word_size),
               std::bit_ceil<uint64_t>(ceil_divide(words.span, k_most_ranges)));
  groups_.items = k_thread_cell_bytes / cell_size();
  groups_.tiles = ceil_divide(words.space.size(), groups_.tile_size());
  groups_.range_bits = std::countr_zero(range_words);
  groups_.ranges = ceil_divide(words.span, static_cast<int64_t>(range_words));
}

bool IndexGroups::may_pay() const {
  int64_t reach = 0;
  for (const IndexedAxis& axis : words_.axes) {
    reach += (axis.extent - 1) * std::abs(axis.stride);
  }
  const bool moves_words = !words_.moves_rows() || words_.space.shape.back() == 1;
  const int64_t lines = words_.span * word_size_ / k_line_bytes;
  return moves_words && word_size_ <= 8 && words_.span > 0 &&
         reach * word_size_ >= least_footprint_ &&
         (uint64_t{1} << groups_.range_bits) * word_size_ <= gpu_.cache_size / 4 &&
         groups_.tile_size() / groups_.ranges >= k_shortest_run &&
         words_.space.size() >= k_least_indices + (k_least_indices_per_line * lines);
}

void IndexGroups::add_to(KernelPlan& plan, ScratchLayout& scratch) const {
  // How many pairs of a sample share a line if it is spread evenly over the least footprint. A poll
  // sees about three quarters of those.
  const int64_t pairs = int64_t{groups_.tile_size()} * groups_.tile_size() / 2;
  add_repeat_poll(plan.parameters, scratch.take(k_poll_blocks),
                  pairs * k_line_bytes / least_footprint_);
  groups_.add_to(plan, scratch.take(groups_.bounds_nbytes()));
  plan.parameters.add(words_.lowest_offset);

  // Teams are so large that the threads that run at once work within about half a range.
  const int64_t blocks = int64_t{k_sweeping_blocks} * gpu_.compute_units;
  const int64_t run = groups_.tile_size() / groups_.ranges;
  const auto team = static_cast<uint64_t>(
      std::clamp(2 * blocks * k_grouping_threads / groups_.tiles, run / 2, run));
  plan.parameters.add(std::countr_zero(std::bit_floor(team)));
  plan.spec.settings.push_back({"ticket_bytes", k_ticket_bytes});
  plan.parameters.add(scratch.take(k_ticket_bytes));

  plan.blocks = {k_poll_blocks, groups_.tiles, blocks};
  plan.shared_bytes = {k_poll_shared_bytes, k_grouping_threads * k_thread_cell_bytes};
}

}  // namespace weft::impl::cuda
