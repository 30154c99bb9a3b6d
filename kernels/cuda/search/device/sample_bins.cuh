// Reading a histogram's samples, and finding their bins.
#pragma once

#include "kernels/cuda/device/range_report.cuh"
#include "kernels/cuda/elementwise/device/packets.cuh"
#include "kernels/cuda/index/device/large_values.cuh"
#include "kernels/cuda/search/device/edge_guide.cuh"
#include "kernels/cuda/search/device/parameters.hpp"
#include "kernels/scalar/binning.hpp"

namespace weft::impl::cuda::device {

template <class Config>
struct SampleBins {
  using Index = typename Config::Index;
  using Value = typename Config::Value;
  using Packet = typename Rows<Config>::Packet;
  using Bin = typename Config::Bin;
  using Amount = typename Config::Amount;
  static constexpr auto k_binning = static_cast<Binning>(Config::k_binning);
  static constexpr auto k_guard = static_cast<RangeGuard>(Config::k_range_guard);
  static constexpr int k_threads = Config::k_block_size;
  static constexpr int k_width = Config::k_width;
  static constexpr int k_unroll = Config::k_unroll;
  static constexpr int k_batch_packets = k_unroll * k_threads;
  static constexpr int k_weights = Config::k_inputs;

  Operands<Config> operands;
  Rows<Config> rows;
  WithLargeValueFilter<SampleBinsParameters, k_guard> parameters;

  // A thread for each cell, and one more.
  WEFT_DEVICE_FUNCTION void build_guide() const {
    if constexpr (Config::k_guided) {
      if (const int cell = (blockIdx.x * k_threads) + threadIdx.x; cell <= parameters.guide_cells) {
        edge_guide().describe(cell);
      }
    }
  }

  // Calls work(read), reports what was wrong, and ends in a barrier of the whole block.
  //
  // read(first, visit) takes k_unroll packets, k_threads apart, and calls visit(item, bin, amount)
  // for each element of those that exist. A bin may be scalar::k_no_bin.
  template <class Work>
  WEFT_DEVICE_FUNCTION void with_reader(const Work& work) const {
    bool is_bad = false;
    Value stray = 0;
    const auto work_with = [&](const auto& find_bins) {
      work([&](Index first, const auto& visit) { read(first, find_bins, visit); });
    };
    if constexpr (k_binning == Binning::index) {
      work_with([&](const Value* samples, Bin* found) {
#pragma unroll
        for (int i = 0; i < k_width; ++i) {
          const bool is_inside =
              Config::k_all_have_bins != 0 ||
              static_cast<uint64_t>(samples[i]) < static_cast<uint64_t>(parameters.bins);
          is_bad |= !is_inside;
          stray = is_inside ? stray : samples[i];
          found[i] = is_inside ? static_cast<Bin>(samples[i]) : scalar::k_no_bin;
        }
      });
    } else if constexpr (k_binning == Binning::even) {
      const scalar::EvenBins<Value> even(edges().get(), parameters.bins, parameters.spacing);
      work_with([&](const Value* samples, Bin* found) {
        if constexpr (Config::k_tries_nearest_edge) {
          find_by_nearest_edge(even, samples, found);
        } else {
          find_even(even, samples, found);
        }
      });
    } else {
      const Value low = edges()[0];
      const Value high = edges()[parameters.bins];
      const EdgeGuide<Value, Bin> guided = edge_guide();
      work_with([&](const Value* samples, Bin* found) {
        if constexpr (Config::k_guided) {
          guided.template find<k_width>(samples, found);
        }
#pragma unroll
        for (int i = 0; i < k_width; ++i) {
          const Bin bin = Config::k_guided ? found[i]
                                           : scalar::bin_among<Value, Bin>(
                                                 edges().get(), 0, parameters.bins - 1, samples[i]);
          found[i] = samples[i] >= low && samples[i] <= high ? bin : scalar::k_no_bin;
        }
      });
    }
    if (is_bad) {
      raise(parameters.report, static_cast<int64_t>(stray), parameters.bins);
    }
    __syncthreads();
  }

  // All blocks of a launch share the work.
  WEFT_DEVICE_FUNCTION void check_edges() const {
    if constexpr (k_binning == Binning::edges) {
      bool is_bad = false;
      for (int64_t i = (int64_t{blockIdx.x} * k_threads) + threadIdx.x; i < parameters.bins;
           i += int64_t{gridDim.x} * k_threads) {
        is_bad |= !(edges()[i] <= edges()[i + 1]);
      }
      if (is_bad) {
        raise(parameters.report);
      }
    }
  }

 private:
  // Even edges as WeftArray_Linspace() makes them. Computing one is quicker than a load that
  // misses.
  struct ComputedEdges {
    double low;
    double step;

    WEFT_DEVICE_FUNCTION Value operator[](int number) const {
      return static_cast<Value>((number * step) + low);
    }
  };

  WEFT_DEVICE_FUNCTION GlobalPtr<const Value> edges() const {
    return parameters.edges.template as<const Value>();
  }

  WEFT_DEVICE_FUNCTION EdgeGuide<Value, Bin> edge_guide() const {
    return {edges().get(), static_cast<Bin>(parameters.bins),
            parameters.guide.template as<Bin>().get(), static_cast<int>(parameters.guide_cells)};
  }

  template <class FindBins, class Visit>
  WEFT_DEVICE_FUNCTION void read(Index first, const FindBins& find_bins, const Visit& visit) const {
    const auto count = static_cast<Index>(rows.parameters.packet_count);
    Packet packets[k_unroll];
    PacketReader<Config> readers[k_unroll];
    Amount amounts[k_unroll][k_width];
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      packets[i] = rows.locate(least(first + (i * k_threads), count - 1), operands);
      readers[i].fetch(operands, rows, packets[i]);
#pragma unroll
      for (int j = 0; j < k_width; ++j) {
        amounts[i][j] = amount_at(packets[i], j);
      }
    }
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      if (first + (i * k_threads) >= count) {
        break;
      }
      Value samples[k_width];
      readers[i].evaluate(operands, samples);
      Bin found[k_width];
      find_bins(samples, found);
      if (!rows.holds(packets[i].first, k_width)) {
#pragma unroll
        for (int j = 0; j < k_width; ++j) {
          found[j] = rows.holds(packets[i].first + j) ? found[j] : scalar::k_no_bin;
        }
      }
#pragma unroll
      for (int j = 0; j < k_width; ++j) {
        visit((i * k_width) + j, found[j], parameters.without_large(amounts[i][j]));
      }
    }
  }

  template <class Even>
  WEFT_DEVICE_FUNCTION void find_by_nearest_edge(const Even& even, const Value* samples,
                                                 Bin* found) const {
#pragma unroll
    for (int i = 0; i < k_width; ++i) {
      found[i] = even.by_nearest_edge(
          samples[i], ComputedEdges{parameters.spacing.low, parameters.spacing.step});
    }
  }

  // One branch serves a whole packet.
  template <class Even>
  WEFT_DEVICE_FUNCTION void find_even(const Even& even, const Value* samples, Bin* found) const {
    typename Even::Guess guesses[k_width];
    bool is_certain = true;
#pragma unroll
    for (int i = 0; i < k_width; ++i) {
      guesses[i] = even.guess(samples[i]);
      found[i] = guesses[i].least;
      is_certain &= guesses[i].least == guesses[i].most;
    }
    if (!is_certain) {
#pragma unroll
      for (int i = 0; i < k_width; ++i) {
        if constexpr (Config::k_computes_edges) {
          found[i] = even.settle(samples[i], guesses[i],
                                 ComputedEdges{parameters.spacing.low, parameters.spacing.step});
        } else {
          found[i] = even.settle(samples[i], guesses[i]);
        }
      }
    }
  }

  WEFT_DEVICE_FUNCTION Amount amount_at(const Packet& packet, int element) const {
    if constexpr (Config::k_weighted) {
      using Weight = typename Config::Weight;
      const Index offset =
          rows.inner.at(rows.nearest(packet.first + element), packet.row).of[k_weights];
      return scalar::cast<Amount>(scalar::from_word<Weight>(
          load_element<sizeof(Weight)>(operands.data[k_weights], offset)));
    } else {
      return 1;
    }
  }
};

}  // namespace weft::impl::cuda::device
