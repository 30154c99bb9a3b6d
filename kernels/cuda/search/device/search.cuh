// Searches in a sorted array. Few queries make a binary search of the array itself, and for many a
// tree is built first. For very many there is also a rank table, which is quicker; queries that
// fall where keys crowd together go on to the tree. Every search leaves the last element out.
#pragma once

#include "kernels/cuda/elementwise/device/packets.cuh"
#include "kernels/cuda/search/device/rank_table.cuh"
#include "kernels/cuda/search/device/search_tree.cuh"
#include "kernels/scalar/binning.hpp"
#include "kernels/scalar/sort_key.hpp"

namespace weft::impl::cuda::device {

template <class Config>
struct Search {
  using Index = typename Config::Index;
  using Value = typename Config::Value;
  using Key = scalar::Wrapping<Value>;
  using Position = scalar::Bits<Index>;
  using Table = RankTable<Key>;
  using Bucket = typename Table::Bucket;
  static constexpr auto k_answer = static_cast<Answer>(Config::k_answer);
  static constexpr Key k_highest = ~Key(0);
  static constexpr int k_unroll = Config::k_unroll;
  static constexpr int k_threads = Config::k_block_size;
  static constexpr int k_most_steps = search_tuning::k_most_steps_per_query * k_unroll;

  Operands<Config> operands;
  Rows<Config> rows;  // of packets of one element
  SearchParameters parameters;
  SearchTree<Key> tree;
  RankTableParameters rank_table;

  WEFT_DEVICE_FUNCTION void build_tree() const {
    const int64_t number = thread_number();
    if (Config::k_uses_tree && number < tree.size) {
      tree.describe(number, [&](int64_t position) { return key_at(position); });
    }
    if constexpr (Config::k_uses_table) {
      if (number <= Table::k_buckets) {
        table(rank_table.buckets.get()).describe_bucket(number, [&](Key key) {
          return count_below(key);
        });
      }
    }
  }

  WEFT_DEVICE_FUNCTION void build_cells() const {
    if constexpr (Config::k_uses_table) {
      if (const int64_t number = thread_number(); number < rank_table.cell_count) {
        table(rank_table.buckets.get())
            .describe_cell(
                number, [&](Key key) { return count_below(key); },
                [&](int64_t position) { return key_at(position); });
      }
    }
  }

  WEFT_DEVICE_FUNCTION void run() const {
    constexpr int k_shared_buckets = Config::k_uses_table ? Table::k_buckets : 0;
    Bucket* own_buckets = dynamic_shared<Bucket>().get();
    Key* heap = dynamic_shared<Key>(k_shared_buckets * sizeof(Bucket)).get();
    if constexpr (Config::k_uses_tree) {
      for (int i = threadIdx.x; i < k_shared_buckets; i += k_threads) {
        own_buckets[i] = rank_table.buckets[i];
      }
      for (int i = threadIdx.x; i < tree.heap_size(); i += k_threads) {
        heap[i] = tree.keys()[i];
      }
      __syncthreads();
    }
    const Table ranks = table(own_buckets);
    int rest = 0;  // batches until the table is tried again
    answer_all([&](const Key(&limits)[k_unroll], Position(&positions)[k_unroll]) {
      if constexpr (Config::k_uses_table) {
        if (rest == 0 && look_up(ranks, limits, positions)) {
          return;
        }
        rest = (rest == 0 ? search_tuning::k_batches_without_table : rest) - 1;
      }
      if constexpr (Config::k_uses_tree) {
        tree.descend(heap, limits, positions);
      } else {
        static_assert(Config::k_uses_tree || k_unroll == 1);
        positions[0] = count_below(limits[0]);
      }
    });
  }

 private:
  static WEFT_DEVICE_FUNCTION int64_t thread_number() {
    return (int64_t{blockIdx.x} * k_threads) + threadIdx.x;
  }

  WEFT_DEVICE_FUNCTION Key key_at(int64_t position) const {
    return scalar::sort_key(scalar::from_word<Value>(
        load_element<sizeof(Value)>(parameters.sorted, position * parameters.stride)));
  }

  WEFT_DEVICE_FUNCTION Table table(Bucket* its_buckets) const {
    return {key_at(0), key_at(parameters.length - 1), static_cast<uint32_t>(parameters.length - 1),
            its_buckets, rank_table.cells.get()};
  }

  // All threads of the block call find(limits, positions) together. It counts the keys below each.
  template <class Find>
  WEFT_DEVICE_FUNCTION void answer_all(const Find& find) const {
    const auto count = static_cast<Index>(rows.parameters.packet_count);
    const Index step = static_cast<Index>(gridDim.x) * k_unroll * k_threads;
    const Key last_key = key_at(parameters.length - 1);
    for (Index top = static_cast<Index>(blockIdx.x) * k_unroll * k_threads; top < count;
         top += step) {
      const Index first = top + threadIdx.x;
      Key keys[k_unroll];
      Key limits[k_unroll];
      Position positions[k_unroll];
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        keys[i] = query_key(least(first + (i * k_threads), count - 1));
        limits[i] = keys[i] + (k_answer == Answer::not_above && keys[i] != k_highest ? 1 : 0);
      }
      find(limits, positions);
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        if (first + (i * k_threads) < count) {
          store_answer(first + (i * k_threads), keys[i], positions[i], last_key);
        }
      }
    }
  }

  WEFT_DEVICE_FUNCTION Key query_key(Index number) const {
    PacketReader<Config> reader;
    reader.fetch(operands, rows, rows.locate(number, operands));
    Value value;
    reader.evaluate(operands, &value);
    return scalar::sort_key(value);
  }

  WEFT_DEVICE_FUNCTION Position count_below(Key limit) const {
    Position position = 0;
    for (Position remaining = parameters.length - 1; remaining > 0; remaining /= 2) {
      const Position probe = (remaining - 1) / 2;
      position += key_at(position + probe) < limit ? probe + 1 : 0;
    }
    return position;
  }

  // Returns false, for the whole warp, if the tree would be quicker.
  WEFT_DEVICE_FUNCTION bool look_up(const Table& ranks, const Key (&limits)[k_unroll],
                                    Position (&positions)[k_unroll]) const {
    typename Table::Probe probes[k_unroll];
    typename Table::Cell found[k_unroll];
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      probes[i] = ranks.probe(limits[i]);
      found[i] = ranks.load(probes[i]);
    }
    uint32_t doubts[k_unroll];
    uint32_t all_doubts = 0;
    int steps = 0;
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      const RankRange range = ranks.range(probes[i], found[i]);
      positions[i] = range.least;
      doubts[i] = range.doubt;
      all_doubts |= range.doubt;
      steps += 32 - __clz(range.doubt);
    }
    if (__any_sync(~0U, steps > k_most_steps) != 0) {
      return false;
    }
    for (; all_doubts > 0; all_doubts /= 2) {
      Key met[k_unroll];
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        met[i] = doubts[i] > 0 ? key_at(positions[i] + ((doubts[i] - 1) / 2)) : k_highest;
      }
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        positions[i] += met[i] < limits[i] ? (doubts[i] + 1) / 2 : 0;
        doubts[i] /= 2;
      }
    }
    return true;
  }

  WEFT_DEVICE_FUNCTION void store_answer(Index number, Key key, Position position,
                                         Key last_key) const {
    const auto packet = rows.locate(number, operands);
    const Index offset = rows.inner.at(packet.first, packet.row).of[Config::k_inputs];
    const Address output = operands.data[Config::k_inputs];
    if constexpr (k_answer == Answer::contains) {
      store_element<uint8_t>(output, offset,
                             key_at(position) == key && !scalar::is_nan_key<Value>(key));
    } else {
      const bool passes_all = k_answer == Answer::below ? last_key < key : last_key <= key;
      store_element<int64_t>(output, offset, passes_all ? parameters.length : position);
    }
  }
};

}  // namespace weft::impl::cuda::device
