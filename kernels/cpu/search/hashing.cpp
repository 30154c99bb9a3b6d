// A lock-free hash set: open addressing with linear probing, whose slots threads claim by
// compare-and-swap. Keys go in batches, whose home slots are prefetched.

#include "kernels/scalar/hashing.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "kernels/cpu/engine/parallel.hpp"
#include "kernels/cpu/engine/tiles.hpp"
#include "kernels/cpu/search/execute.hpp"
#include "kernels/cpu/search/tuning.hpp"

namespace weft::impl::cpu {
namespace {

using namespace search_tuning;

// Returns whether each key found a slot.
template <class Key>
bool enter_batch(HashTask task, int64_t first, int count) {
  const Key* keys = reinterpret_cast<const Key*>(task.keys.data) + (first * task.stride);
  auto* table = reinterpret_cast<Key*>(task.table);
  const auto probe_at = [&](int i) { return scalar::Probe(keys[i * task.stride], task.slot_bits); };
  const auto look = [table](int slot) {
    return std::atomic_ref(table[slot]).load(std::memory_order_relaxed);
  };
  const auto offer = [&](int slot, Key word) {
    Key held = look(slot);
    const bool took =
        held == 0 &&
        std::atomic_ref(table[slot]).compare_exchange_strong(held, word, std::memory_order_relaxed);
    return took ? word : held;
  };

  std::array<Key, k_hash_batch> words;
  std::array<int32_t, k_hash_batch> slots;
  for (int i = 0; i < count; ++i) {
    const scalar::Probe probe = probe_at(i);
    words[i] = probe.word();
    slots[i] = probe.home();
    __builtin_prefetch(table + slots[i]);
  }
  for (int i = 0; i < count; ++i) {
    if (look(slots[i]) != words[i]) [[unlikely]] {
      slots[i] = probe_at(i).find_slot(offer);
      if (slots[i] == scalar::k_no_slot) {
        return false;
      }
    }
  }
  if (task.slots != nullptr) {
    std::copy_n(slots.begin(), count, task.slots + first);
  }
  return true;
}

template <class Key>
void enter_keys(const HashTask& task, int64_t first, int64_t last) {
  const std::atomic_ref is_full(reinterpret_cast<Key*>(task.table)[(1 << task.slot_bits) + 1]);
  for (; first < last && is_full.load(std::memory_order_relaxed) == 0; first += k_hash_batch) {
    if (!enter_batch<Key>(task, first,
                          static_cast<int>(std::min<int64_t>(k_hash_batch, last - first)))) {
      is_full.store(1, std::memory_order_relaxed);
    }
  }
}

}  // namespace

void execute(const HashTask& task) {
  const auto enter = task.keys.dtype == DType::uint32 ? enter_keys<uint32_t> : enter_keys<uint64_t>;
  parallel_for(task.length, k_parallel_grain,
               [&](int64_t first, int64_t last) { enter(task, first, last); });
}

}  // namespace weft::impl::cpu
