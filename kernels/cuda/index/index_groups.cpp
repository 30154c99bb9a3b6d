#include "kernels/cuda/index/index_groups.hpp"

#include <cstdlib>

namespace weft::impl::cuda {

using namespace index_tuning;

IndexGroups::IndexGroups(const Indexing& words, int word_size, Use use, const DeviceProperties& gpu)
    : words_(words),
      word_size_(word_size),
      gpu_(gpu),
      least_footprint_(static_cast<int64_t>(gpu.cache_size) *
                       (use == Use::gather ? k_least_gathered_caches : k_least_scattered_caches)) {
  const uint64_t range_bytes =
      gpu.cache_size / (use == Use::gather ? k_cached_gather_ranges : k_cached_scatter_ranges);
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
  const int64_t lines = words_.span * word_size_ / k_cache_line_bytes;
  return moves_words && word_size_ <= 8 && words_.span > 0 &&
         reach * word_size_ >= least_footprint_ &&
         (uint64_t{1} << groups_.range_bits) * word_size_ <=
             gpu_.cache_size / k_least_cached_ranges &&
         groups_.tile_size() / groups_.ranges >= k_shortest_run &&
         words_.space.size() >= k_least_grouped_indices + (k_least_indices_per_line * lines);
}

void IndexGroups::add_to(KernelPlan& plan, ScratchLayout& scratch) const {
  // How many pairs of a sample share a line if it is spread evenly over the least footprint. The
  // kernel sees about three quarters of those.
  const int64_t pairs = int64_t{groups_.tile_size()} * groups_.tile_size() / 2;
  plan.parameters.add(
      LocalitySampleParameters{.votes = scratch.take(k_sampling_blocks),
                               .most_repeats = pairs * k_cache_line_bytes / least_footprint_});
  groups_.add_to(plan, scratch.take(groups_.bounds_nbytes()));

  // Teams are so large that the threads that run at once work within about half a range.
  const int64_t blocks = int64_t{k_sweeping_blocks} * gpu_.compute_units;
  const int64_t run = groups_.tile_size() / groups_.ranges;
  const auto team = static_cast<uint64_t>(
      std::clamp(2 * blocks * k_grouping_threads / groups_.tiles, run / 2, run));
  plan.parameters.add(IndexGroupsParameters{.lowest_offset = words_.lowest_offset,
                                            .team_bits = std::countr_zero(std::bit_floor(team)),
                                            .tickets = scratch.take(k_ticket_bytes)});

  plan.blocks = {k_sampling_blocks, groups_.tiles, blocks};
  plan.shared_bytes = {k_sample_shared_bytes, k_grouping_threads * k_thread_cell_bytes};
}

}  // namespace weft::impl::cuda
