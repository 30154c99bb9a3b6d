// Deals grouped tiles out to blocks that each hold one range in shared memory. A range gets blocks
// in proportion to its items, and their warps take its runs in turn.
#pragma once

#include <weft/atomic.cuh>

#include "kernels/cuda/index/device/tile_groups.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct RangeShares {
  using Groups = TileGroups<Config>;

  Groups groups;
  GlobalPtr<uint32_t> range_sizes;  // in items; they start as zeros
  int64_t share_bits;               // a block takes about 2^share_bits items

  // The runs of one range in every `step`-th tile.
  struct Share {
    int range;
    int first_tile;
    int step;
    int mean_run;

    WEFT_DEVICE_FUNCTION bool exists() const { return step > 0; }
  };

  // For each block that has arranged a tile, and has synchronized since.
  WEFT_DEVICE_FUNCTION void note_tile() const {
    if (const int range = sorting::thread(); range < groups.ranges) {
      const auto run = groups.run_of(blockIdx.x, range);
      atomic_add(range_sizes + range, static_cast<uint32_t>(run.last - run.first));
    }
  }

  WEFT_DEVICE_FUNCTION Share own_share() const {
    int block = blockIdx.x;
    for (int range = 0; range < groups.ranges; ++range) {
      const auto blocks =
          static_cast<int>((range_sizes[range] + (1U << share_bits) - 1) >> share_bits);
      if (block < blocks) {
        const uint32_t mean_run = range_sizes[range] / static_cast<uint32_t>(groups.tiles);
        return {range, block, blocks, static_cast<int>(mean_run)};
      }
      block -= blocks;
    }
    return {};
  }

  // A team of lanes reads the aligned pieces that cover a run: load(first) gives the piece that
  // starts with that grouped item, and visit(piece, i) is called for each item that is in the run.
  template <int PieceItems, class Load, class Visit>
  WEFT_DEVICE_FUNCTION void for_each_item(Share share, const Load& load, const Visit& visit) const {
    // A team is as large as leaves each of its lanes enough pieces to load at once.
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

 private:
  static constexpr int k_threads = Config::k_block_size;
  static constexpr int k_unroll = 3;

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

// So many neighbours, for one load.
template <class T, int Count>
struct alignas(sizeof(T) * Count) Piece {
  T items[Count];

  static WEFT_DEVICE_FUNCTION Piece at(GlobalPtr<T> first) {
    return load_read_only(first.template as<Piece>());
  }
};

}  // namespace weft::impl::cuda::device
