// A histogram. Each block tallies its share of the samples in shared memory, in one of the ways in
// tallies.cuh, and then adds that to the totals, which start at zero.
#pragma once

#include "kernels/cuda/device/packets.cuh"
#include "kernels/cuda/device/range_report.cuh"
#include "kernels/cuda/device/tallies.cuh"

namespace weft::impl::device {

template <class Config>
struct Histogram {
  using Index = typename Config::Index;
  using Value = typename Config::Value;
  using Packet = typename Rows<Config>::Packet;
  using Bin = typename Config::Bin;
  using Amount = typename Config::Amount;
  static constexpr auto k_binning = static_cast<Binning>(Config::k_binning);
  static constexpr int k_width = Config::k_width;
  static constexpr int k_unroll = Config::k_unroll;
  static constexpr int k_weights = Config::k_inputs;

  Operands<Config> operands;
  Rows<Config> rows;
  GlobalPtr<const Value> edges;
  EvenSpacing spacing;
  TallyPlace<Config> place;
  RangeReport report;

  WEFT_DEVICE_FUNCTION void run() const {
    auto tally = start_tally(place);
    __syncthreads();
    bool is_bad = false;
    if constexpr (k_binning == Binning::index) {
      tally_samples(tally, [&](const Value* samples, Bin* bins) {
#pragma unroll
        for (int i = 0; i < k_width; ++i) {
          const bool is_inside =
              static_cast<uint64_t>(samples[i]) < static_cast<uint64_t>(place.bins);
          is_bad |= !is_inside;
          bins[i] = is_inside ? static_cast<Bin>(samples[i]) : scalar::k_no_bin;
        }
      });
    } else if constexpr (k_binning == Binning::even) {
      const scalar::EvenBins<Value> even(edges.get(), place.bins, spacing);
      tally_samples(tally,
                    [&](const Value* samples, Bin* bins) { find_even(even, samples, bins); });
    } else {
      is_bad = has_edges_out_of_order();
      const Value low = edges[0];
      const Value high = edges[place.bins];
      tally_samples(tally, [&](const Value* samples, Bin* bins) {
#pragma unroll
        for (int i = 0; i < k_width; ++i) {
          const Bin bin = scalar::bin_among<Value, Bin>(edges.get(), 0, place.bins - 1, samples[i]);
          bins[i] = samples[i] >= low && samples[i] <= high ? bin : scalar::k_no_bin;
        }
      });
    }
    tally.finish_thread();
    if (__syncthreads_or(is_bad) != 0 && threadIdx.x == 0) {
      report.raise();
    }
    tally.add_to_totals();
  }

  template <class BlockTally, class FindBins>
  WEFT_DEVICE_FUNCTION void tally_samples(BlockTally& tally, const FindBins& find_bins) const {
    constexpr int k_threads = Config::k_block_size;
    const auto count = static_cast<Index>(rows.packet_count);
    const Index step = static_cast<Index>(gridDim.x) * k_unroll * k_threads;
    for (Index first = (static_cast<Index>(blockIdx.x) * k_unroll * k_threads) + threadIdx.x;
         first < count; first += step) {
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
        Bin bins[k_width];
        find_bins(samples, bins);
        if (!rows.holds(packets[i].first, k_width)) {
#pragma unroll
          for (int j = 0; j < k_width; ++j) {
            bins[j] = rows.holds(packets[i].first + j) ? bins[j] : scalar::k_no_bin;
          }
        }
#pragma unroll
        for (int j = 0; j < k_width; ++j) {
          tally.add(bins[j], amounts[i][j]);
        }
      }
    }
  }

  // One branch serves a whole packet.
  template <class Even>
  static WEFT_DEVICE_FUNCTION void find_even(const Even& even, const Value* samples, Bin* bins) {
    typename Even::Guess guesses[k_width];
    bool is_certain = true;
#pragma unroll
    for (int i = 0; i < k_width; ++i) {
      guesses[i] = even.guess(samples[i]);
      bins[i] = guesses[i].least;
      is_certain &= guesses[i].least == guesses[i].most;
    }
    if (!is_certain) {
#pragma unroll
      for (int i = 0; i < k_width; ++i) {
        bins[i] = even.settle(samples[i], guesses[i]);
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

  WEFT_DEVICE_FUNCTION bool has_edges_out_of_order() const {
    bool found = false;
    for (int64_t i = (int64_t{blockIdx.x} * Config::k_block_size) + threadIdx.x; i < place.bins;
         i += int64_t{gridDim.x} * Config::k_block_size) {
      found |= !(edges[i] <= edges[i + 1]);
    }
    return found;
  }
};

}  // namespace weft::impl::device
