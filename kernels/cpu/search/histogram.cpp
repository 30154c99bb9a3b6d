// A histogram by privatisation: threads keep totals of their own, which are added at the end. Each
// tile's samples are first turned into bin numbers, and those are then tallied. Weights of float64
// are kept in range as kernels/scalar/large_values.hpp says.

#include <atomic>
#include <cstring>
#include <functional>
#include <optional>

#include "kernels/common/tasks/search.hpp"
#include "kernels/cpu/engine/block_program.hpp"
#include "kernels/cpu/engine/parallel.hpp"
#include "kernels/cpu/engine/pool.hpp"
#include "kernels/cpu/engine/widest_element.hpp"
#include "kernels/cpu/index/large_values.hpp"
#include "kernels/cpu/search/edge_grid.hpp"
#include "kernels/cpu/search/execute.hpp"
#include "kernels/cpu/search/tuning.hpp"

namespace weft::impl::cpu {
namespace {

using namespace search_tuning;

template <class Visitor>
auto visit_samples(const HistogramTask& task, const Visitor& visitor) {
  switch (task.samples.program.result_dtype()) {
    case DType::float32:
      return visitor(float{});
    case DType::float64:
      return visitor(double{});
    case DType::int64:
      return visitor(int64_t{});
    case DType::uint64:
      return visitor(uint64_t{});
    default:
      fail(ErrorCode::internal, "a histogram was given ", task.samples.program.result_dtype());
  }
}

template <class T>
void find_even_bins(const HistogramTask& task, const T* samples, int64_t* bins, int64_t count) {
  const scalar::EvenBins<T> even(reinterpret_cast<const T*>(task.edges),
                                 static_cast<int>(task.bins), task.spacing);
  // A loop of its own, which the compiler vectorises.
  // NOLINTNEXTLINE(*-member-init)
  std::array<typename scalar::EvenBins<T>::Guess, k_sample_tile_size> guesses;
  for (int64_t i = 0; i < count; ++i) {
    const auto [least, most] = even.guess(samples[i]);
    guesses[i].least = least;
    guesses[i].most = most;
  }
  for (int64_t i = 0; i < count; ++i) {
    bins[i] = even.settle(samples[i], guesses[i]);
  }
}

// Writes the bins of samples. One that has no bin is given a number that no bin has.
using BinFinder = std::function<void(const std::byte* samples, int64_t* bins, int64_t count)>;

template <class T>
BinFinder make_bin_finder(const HistogramTask& task) {
  if constexpr (scalar::Float<T>) {
    if (task.binning == Binning::even) {
      return [&task](const std::byte* samples, int64_t* bins, int64_t count) {
        find_even_bins(task, reinterpret_cast<const T*>(samples), bins, count);
      };
    }
  }
  const auto* edges = reinterpret_cast<const T*>(task.edges);
  return [grid = EdgeGrid<T>(edges, task.bins, task.samples.space.size()), low = edges[0],
          high = edges[task.bins]](const std::byte* untyped, int64_t* bins, int64_t count) {
    const auto* samples = reinterpret_cast<const T*>(untyped);
    grid.find_bins(samples, bins, count);
    for (int64_t i = 0; i < count; ++i) {
      const bool is_inside = (samples[i] >= low) & (samples[i] <= high);
      bins[i] |= int64_t{is_inside} - 1;
    }
  };
}

// Null if the samples are bin numbers already.
BinFinder make_bin_finder(const HistogramTask& task) {
  if (task.binning == Binning::index) {
    return nullptr;
  }
  return visit_samples(task, [&]<class T>(T) { return make_bin_finder<T>(task); });
}

bool has_ordered_edges(const HistogramTask& task) {
  return visit_samples(task, [&]<class T>(T) {
    const auto* edges = reinterpret_cast<const T*>(task.edges);
    const T* end = edges + task.bins + 1;
    return std::adjacent_find(edges, end, [](T a, T b) { return !(a <= b); }) == end;
  });
}

// Tallies tiles into one set of totals: uint8_t for presence, uint64_t so that integers wrap, or
// double.
template <class Total>
class Tallier {
 public:
  // NOLINTNEXTLINE(*-member-init): buffers are written before they are read
  Tallier(const HistogramTask& task, const BlockProgram& plan, const TileGrid& grid,
          const BinFinder& find_bins, Total* totals)
      : task_(task),
        grid_(grid),
        find_bins_(find_bins),
        runner_(plan, grid.full_tile()),
        totals_(totals) {}

  // The last bin number so far that is out of range, if any.
  [[nodiscard]] std::optional<int64_t> stray() const { return stray_; }

  // `filter` is null unless large weights are set aside.
  void add_tile(int64_t number, LargeValueFilter* filter) {
    Placements placements;
    const Tile tile = grid_.locate(number, placements);
    const int64_t* bins = bins_of(runner_.run(tile, placements), tile.size());
    if (task_.is_weighted()) {
      const Total* weights =
          weights_of(tile, placements[task_.samples.operands.auxiliary_number()]);
      if constexpr (scalar::Float<Total>) {
        if (filter != nullptr) {
          filter->for_each(weights, tile.size(),
                           [&, totals = totals_, limit = static_cast<uint64_t>(task_.bins)](
                               int64_t i, Total weight) {
                             if (static_cast<uint64_t>(bins[i]) < limit) [[likely]] {
                               totals[bins[i]] += weight;
                             } else {
                               stray_ = bins[i];
                             }
                           });
          return;
        }
      }
      tally(bins, tile.size(), [=](Total& total, int64_t i) { total += weights[i]; });
    } else if constexpr (sizeof(Total) == 1) {
      tally(bins, tile.size(), [](Total& total, int64_t /*i*/) { total = 1; });
    } else {
      tally(bins, tile.size(), [](Total& total, int64_t /*i*/) { total += 1; });
    }
  }

  // Calls visit(bin, weight) for a tile's samples that have a bin, and tallies nothing.
  template <class Visit>
  void visit_tile(int64_t number, const Visit& visit) {
    Placements placements;
    const Tile tile = grid_.locate(number, placements);
    const int64_t* bins = bins_of(runner_.run(tile, placements), tile.size());
    const Total* weights = weights_of(tile, placements[task_.samples.operands.auxiliary_number()]);
    tally(bins, tile.size(), [&](Total& /*total*/, int64_t i) { visit(bins[i], weights[i]); });
  }

 private:
  const int64_t* bins_of(const std::byte* samples, int64_t count) {
    if (!find_bins_) {
      return reinterpret_cast<const int64_t*>(samples);
    }
    find_bins_(samples, bins_.data(), count);
    return bins_.data();
  }

  const Total* weights_of(Tile tile, Placement placement) {
    const Operand& weights = task_.samples.operands.auxiliary();
    const int size = item_size(weights.dtype);
    const std::byte* dense = weights.data + (placement.offset * size);
    if (!placement.is_dense(tile)) {
      auto* gathered = reinterpret_cast<std::byte*>(gathered_.data());
      copy_tile(gathered, Placement::dense(tile), weights.data, placement, tile, size);
      dense = gathered;
    }
    if (weights.dtype == total_dtype(task_.tally)) {
      return reinterpret_cast<const Total*>(dense);
    }
    find_cast_function(weights.dtype, total_dtype(task_.tally))(weights_.data(), dense, dense,
                                                                tile.size());
    return weights_.data();
  }

  template <class Update>
  void tally(const int64_t* bins, int64_t count, const Update& update) {
    const auto limit = static_cast<uint64_t>(task_.bins);
    Total* const totals = totals_;
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i) {
      if (static_cast<uint64_t>(bins[i]) < limit) [[likely]] {
        update(totals[bins[i]], i);
      } else {
        stray_ = bins[i];
      }
    }
  }

  const HistogramTask& task_;
  const TileGrid& grid_;
  const BinFinder& find_bins_;
  BlockRunner runner_;
  Total* totals_;
  std::optional<int64_t> stray_;
  std::array<int64_t, k_sample_tile_size> bins_;
  std::array<Total, k_sample_tile_size> weights_;
  std::array<WidestElement, k_sample_tile_size> gathered_;
};

// Returns a bin number that was out of range, if any was.
template <class Total>
std::optional<int64_t> fill_totals(const HistogramTask& task) {
  constexpr int64_t k_line = engine_tuning::k_false_sharing_bytes / sizeof(Total);
  const BlockProgram plan(task.samples.program, task.samples.operands);
  const int64_t capacity = std::min(plan.capacity(), k_sample_tile_size);
  const TileGrid grid(task.samples.space, capacity, capacity);
  const BinFinder find_bins = make_bin_finder(task);
  const int64_t least_share = std::max(k_parallel_grain, task.bins * k_least_samples_per_bin);
  const int64_t parts =
      std::clamp<int64_t>(task.samples.space.size() / least_share, 1, thread_count());
  const int64_t pitch = (ceil_divide(task.bins, k_line) + 1) * k_line;

  auto* totals = reinterpret_cast<Total*>(task.totals);
  const Scratch<Total> others((parts - 1) * pitch);
  const auto totals_of = [&](int64_t part) {
    return part == 0 ? totals : others.data() + ((part - 1) * pitch);
  };
  std::optional<LargeValueFilter> filter;
  if (range_guard(task) == RangeGuard::set_aside) {
    filter.emplace(LargeValueStep(task));
  }
  std::atomic<bool> left_any_out = false;
  std::atomic<int64_t> stray = 0;
  parallel_for(parts, 1, [&](int64_t first, int64_t last) {
    for (int64_t part = first; part < last; ++part) {
      std::fill_n(totals_of(part), task.bins, Total(0));
      Tallier<Total> tallier(task, plan, grid, find_bins, totals_of(part));
      const int64_t end = grid.count() * (part + 1) / parts;
      for (int64_t number = grid.count() * part / parts; number < end; ++number) {
        tallier.add_tile(number, filter ? &*filter : nullptr);
      }
      if (const std::optional<int64_t> own = tallier.stray()) {
        stray = *own;
        left_any_out = true;
      }
    }
  });
  parallel_for(
      task.bins, parts > 1 ? k_parallel_grain : task.bins, [&](int64_t first, int64_t last) {
        for (int64_t part = 1; part < parts; ++part) {
          const Total* other = totals_of(part);
          for (int64_t bin = first; bin < last; ++bin) {
            totals[bin] =
                sizeof(Total) == 1 ? std::max(totals[bin], other[bin]) : totals[bin] + other[bin];
          }
        }
      });
  if constexpr (scalar::Float<Total>) {
    // It may still allocate, since the totals are never a caller's destination.
    if (filter && filter->met_any()) {
      Tallier<Total> reader(task, plan, grid, find_bins, totals);
      LargeValueAdder(LargeValueStep(task)).add_to(totals, [&](const auto& visit) {
        for (int64_t number = 0; number < grid.count(); ++number) {
          reader.visit_tile(number, visit);
        }
      });
    }
  }
  return left_any_out ? std::optional(stray.load()) : std::nullopt;
}

std::optional<int64_t> fill_totals(const HistogramTask& task) {
  switch (task.tally) {
    case Tally::presence:
      return fill_totals<uint8_t>(task);
    case Tally::float_weights:
      return fill_totals<double>(task);
    default:
      return fill_totals<uint64_t>(task);
  }
}

}  // namespace

void execute(const HistogramTask& task) {
  const std::optional<int64_t> stray = fill_totals(task);
  if (task.report &&
      (task.binning == Binning::index ? stray.has_value() : !has_ordered_edges(task))) {
    fail_with(finding_of(task.report, stray.value_or(0), task.bins));
  }
}

}  // namespace weft::impl::cpu
