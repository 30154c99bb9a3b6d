// Combines items that are scattered over more slots than shared memory holds: a partition, and then
// privatisation. Tiles are grouped by ranges of slots that it does hold, and dealt out to blocks
// that each combine one range there. A range gets blocks in proportion to its items, and their
// warps take its runs in turn.
#pragma once

#include "kernels/cuda/device/atomics.cuh"
#include "kernels/cuda/device/peers.cuh"
#include "kernels/cuda/index/device/locality_sample.cuh"
#include "kernels/cuda/index/device/tile_groups.cuh"

namespace weft::impl::cuda::device {

// So many neighbours, for one load.
template <class T, int Count>
struct alignas(sizeof(T) * Count) Piece {
  T items[Count];

  static WEFT_DEVICE_FUNCTION Piece at(GlobalPtr<T> first) {
    return load_read_only(first.template as<Piece>());
  }

  WEFT_DEVICE_FUNCTION T operator[](int i) const { return items[i]; }
};

template <class Config>
struct RangeShares {
  using Groups = TileGroups<Config>;
  static constexpr int k_items = Groups::k_items;

  LocalitySample locality;  // items that are not scattered are left to another kernel
  Groups groups;
  RangeSharesParameters parameters;

  // Of the list, for a block that groups.
  WEFT_DEVICE_FUNCTION int64_t own_tile() const { return parameters.first_tile + blockIdx.x; }

  // Groups the slots of the block's tile, and gives their places in it. A slot is -1 for no item.
  WEFT_DEVICE_FUNCTION void group(const int (&slots)[k_items], int (&places)[k_items]) const {
    static_assert(-1 >> index_tuning::k_range_bits == k_no_range);
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      places[i] = slots[i] >> index_tuning::k_range_bits;
    }
    groups.arrange(places);
    groups.write(places, [&](int i) { return slots[i] & (k_slots - 1); }, parameters.offsets);
  }

  // For each block that has grouped a tile.
  WEFT_DEVICE_FUNCTION void note_tile() const {
    if (const int range = sorting::thread(); range < groups.ranges) {
      const auto run = groups.run_of(blockIdx.x, range);
      atomic_add(parameters.range_sizes + range, static_cast<uint32_t>(run.last - run.first));
    }
  }

  // Combines the block's share, and calls send(slot, total) for the slots that got values.
  // load_values(first) gives the values of PieceItems grouped items, which [] takes apart.
  template <Combine How, class Total, int PieceItems, class LoadValues, class Send>
  WEFT_DEVICE_FUNCTION void combine(const LoadValues& load_values, const Send& send) const {
    static_assert(sizeof(Total) == k_range_total_size);
    if (!locality.found_scattered()) {
      return;
    }
    const Share share = own_share();
    if (!share.exists()) {
      return;
    }
    const SharedPtr<Total> totals = dynamic_shared<Total>();
    for (int slot = sorting::thread(); slot < k_slots; slot += k_threads) {
      totals[slot] = scalar::neutral<How, Total>();
    }
    __syncthreads();

    using Offsets = Piece<uint16_t, PieceItems>;
    struct Loaded {
      Offsets offsets;
      decltype(load_values(0)) values;
    };
    for_each_item<PieceItems>(
        share,
        [&](int64_t first) {
          return Loaded{Offsets::at(parameters.offsets + first), load_values(first)};
        },
        [&](const Loaded& loaded, int i) {
          if constexpr (How == Combine::add) {
            add_aggregated(totals + loaded.offsets[i], loaded.values[i]);
          } else {
            atomic_combine<How>(totals + loaded.offsets[i], loaded.values[i]);
          }
        });
    __syncthreads();

    for (int slot = sorting::thread(); slot < k_slots; slot += k_threads) {
      if (const Total total = totals[slot]; !scalar::is_neutral<How>(total)) {
        send((share.range * k_slots) + slot, total);
      }
    }
  }

 private:
  static constexpr int k_threads = Config::k_block_size;
  static constexpr int k_slots = index_tuning::k_range_slots;
  static constexpr int k_unroll = index_tuning::k_pieces_in_flight;

  // The runs of one range in every `step`-th tile.
  struct Share {
    int range;
    int first_tile;
    int step;
    int mean_run;

    WEFT_DEVICE_FUNCTION bool exists() const { return step > 0; }
  };

  WEFT_DEVICE_FUNCTION Share own_share() const {
    int block = blockIdx.x;
    for (int range = 0; range < groups.ranges; ++range) {
      const auto blocks =
          static_cast<int>((parameters.range_sizes[range] + (1U << parameters.share_bits) - 1) >>
                           parameters.share_bits);
      if (block < blocks) {
        const uint32_t mean_run =
            parameters.range_sizes[range] / static_cast<uint32_t>(groups.tiles);
        return {range, block, blocks, static_cast<int>(mean_run)};
      }
      block -= blocks;
    }
    return {};
  }

  // A team of threads reads the aligned pieces that cover a run: load(first) gives the piece that
  // starts with that grouped item, and visit(piece, i) is called for each item that is in the run.
  template <int PieceItems, class Load, class Visit>
  WEFT_DEVICE_FUNCTION void for_each_item(Share share, const Load& load, const Visit& visit) const {
    // A team is as large as leaves each of its threads enough pieces to load at once.
    const int team_bits =
        31 - __clz(min(max(share.mean_run / (k_unroll * PieceItems), 1), k_threads));
    const int team = sorting::thread() >> team_bits;
    const int member = sorting::thread() - (team << team_bits);
    for (int tile = share.first_tile + (team * share.step); tile < groups.tiles;
         tile += (k_threads >> team_bits) * share.step) {
      read_run<PieceItems>(
          groups.run_of(tile, share.range), member, PieceItems << team_bits,
          [&](int first) { return load((int64_t{tile} * Groups::k_tile) + first); }, visit);
    }
  }

  template <int PieceItems, class Load, class Visit>
  static WEFT_DEVICE_FUNCTION void read_run(typename Groups::Run run, int member, int team_items,
                                            const Load& load, const Visit& visit) {
    for (int first = (run.first & -PieceItems) + (member * PieceItems); first < run.last;
         first += k_unroll * team_items) {
      decltype(load(0)) pieces[k_unroll];
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        if (const int start = first + (i * team_items); start < run.last) {
          pieces[i] = load(start);
        }
      }
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        const int start = first + (i * team_items);
        if (start < run.last) {
#pragma unroll
          for (int j = 0; j < PieceItems; ++j) {
            if (start + j >= run.first && start + j < run.last) {
              visit(pieces[i], j);
            }
          }
        }
      }
    }
  }
};

}  // namespace weft::impl::cuda::device
