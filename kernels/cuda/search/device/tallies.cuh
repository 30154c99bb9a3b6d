// The ways in which a block keeps a histogram's totals, each made to bear many samples in one bin.
// add() accepts scalar::k_no_bin. The block must synchronise after making one, and again before
// add_to_totals().
#pragma once

#include <weft/atomic.cuh>
#include <weft/memory.cuh>

#include "kernels/cuda/device/peers.cuh"
#include "kernels/cuda/search/device/parameters.hpp"
#include "kernels/cuda/search/tuning.hpp"
#include "kernels/scalar/binning.hpp"

namespace weft::impl::cuda::device {

// A block adds in Config::Amount, and the totals are Config::Total.
template <class Config>
struct TallyPlace : TallyParameters {
  WEFT_DEVICE_FUNCTION auto typed_totals() const { return totals.as<typename Config::Total>(); }
};

template <class T>
WEFT_DEVICE_FUNCTION void clear_shared(SharedPtr<T> items, int count) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    items[i] = 0;
  }
}

// Every bin is in shared memory, as many times as fit. With a copy for each lane, a warp's
// additions never meet in a bank.
template <class Config>
class SharedBins {
 public:
  using Amount = typename Config::Amount;

  explicit WEFT_DEVICE_FUNCTION SharedBins(const TallyPlace<Config>& place)
      : place_(place), copies_(place.copies), own_(slots() + (threadIdx.x & (copies_ - 1))) {
    clear_shared(slots() - copies_, (place.bins + 1) * copies_);
  }

  WEFT_DEVICE_FUNCTION void add(int bin, Amount amount) {
    if constexpr (Config::k_is_contended) {
      add_aggregated(own_ + (bin * copies_), amount);
    } else {
      atomic_add(own_ + (bin * copies_), amount);
    }
  }

  WEFT_DEVICE_FUNCTION void finish_thread() {}

  WEFT_DEVICE_FUNCTION void add_to_totals() const {
    for (int bin = threadIdx.x; bin < place_.bins; bin += Config::k_block_size) {
      Amount sum = 0;
      for (int copy = 0; copy < copies_; ++copy) {
        sum += slots()[(bin * copies_) + ((copy + bin) & (copies_ - 1))];
      }
      if (sum != 0) {
        atomic_add(place_.typed_totals() + bin, sum);
      }
    }
  }

 private:
  // Before the first bin is one for k_no_bin, which saves a branch.
  WEFT_DEVICE_FUNCTION SharedPtr<Amount> slots() const {
    return dynamic_shared<Amount>() + copies_;
  }

  const TallyPlace<Config>& place_;
  int copies_;
  SharedPtr<Amount> own_;
};

// For more bins than shared memory holds. Each slot there goes to the first bin that asks for it,
// which frequent bins do soonest; the others are added straight to the totals.
template <class Config>
class CachedBins {
 public:
  using Bin = typename Config::Bin;
  using Amount = typename Config::Amount;
  static constexpr int k_slots = search_tuning::k_cache_slots;

  explicit WEFT_DEVICE_FUNCTION CachedBins(const TallyPlace<Config>& place) : place_(place) {
    clear_shared(sums(), k_slots);
    clear_shared(owners(), k_slots);
  }

  WEFT_DEVICE_FUNCTION void add(Bin bin, Amount amount) {
    const int slot = bin & (k_slots - 1);
    const uint32_t tag = static_cast<uint32_t>(bin / k_slots) + 1;
    // An owner is set only once, so a stale read costs only the exchange.
    uint32_t owner = *static_cast<volatile uint32_t*>(owners().get() + slot);
    if (owner == 0) {
      owner = atomic_compare_exchange(owners() + slot, 0, tag);
    }
    if (owner == 0 || owner == tag) {
      add_aggregated(sums() + slot, amount);
    } else {
      add_to_total(bin, amount);
    }
  }

  WEFT_DEVICE_FUNCTION void finish_thread() {}

  WEFT_DEVICE_FUNCTION void add_to_totals() const {
    for (int slot = threadIdx.x; slot < k_slots; slot += Config::k_block_size) {
      if (const int64_t owner = owners()[slot]; owner != 0) {
        atomic_add(place_.typed_totals() + (((owner - 1) * k_slots) + slot), sums()[slot]);
      }
    }
  }

 private:
  // In sorted samples many lanes have one bin, and their atomics would go one at a time.
  WEFT_DEVICE_FUNCTION void add_to_total(Bin bin, Amount amount) const {
    const uint32_t active = __activemask();
    const Bin first = __shfl_sync(active, bin, __ffs(static_cast<int>(active)) - 1);
    if (__popc(__ballot_sync(active, bin == first)) >= search_tuning::k_least_aggregated_lanes) {
      const uint32_t peers = __match_any_sync(active, bin);
      amount = sum_of_peers(active, peers, amount);
      if (!is_first_of(peers)) {
        return;
      }
    }
    atomic_add(place_.typed_totals() + bin, amount);
  }

  static WEFT_DEVICE_FUNCTION SharedPtr<Amount> sums() { return dynamic_shared<Amount>(); }
  static WEFT_DEVICE_FUNCTION SharedPtr<uint32_t> owners() {
    return dynamic_shared<uint32_t>(k_slots * sizeof(Amount));
  }

  const TallyPlace<Config>& place_;
};

// Adds up a thread's samples in a register for as long as they fall in one bin. Unlike a
// scatter's SlotRun it starts each sum from 0, which saves a branch for each sample.
template <class Config, class Bins>
class ByRuns : public Bins {
 public:
  using Bins::Bins;

  WEFT_DEVICE_FUNCTION void add(typename Config::Bin bin, typename Config::Amount amount) {
    if (bin != bin_) {
      finish_thread();
      bin_ = bin;
      sum_ = 0;
    }
    sum_ += amount;
  }

  WEFT_DEVICE_FUNCTION void finish_thread() {
    if (bin_ != scalar::k_no_bin) {
      Bins::add(bin_, sum_);
    }
  }

 private:
  typename Config::Bin bin_ = scalar::k_no_bin;
  typename Config::Amount sum_ = 0;
};

// Only whether each bin has a sample: a bit in shared memory if they fit, else its byte in the
// totals. Looking first makes most samples cost only a read. The blocks' bits are gathered in
// TallyParameters::bits, and a pass of its own makes bytes of them.
template <class Config>
class PresentBins {
 public:
  explicit WEFT_DEVICE_FUNCTION PresentBins(const TallyPlace<Config>& place) : place_(place) {
    clear_shared(words() - 1, Config::k_fits_shared ? word_count() + 1 : 0);
  }

  WEFT_DEVICE_FUNCTION void add(typename Config::Bin bin, uint32_t /*amount*/) {
    if constexpr (Config::k_fits_shared) {
      const SharedPtr<uint32_t> word = words() + (bin >> 5);
      const uint32_t bit = 1U << (bin & 31);
      if ((*static_cast<volatile uint32_t*>(word.get()) & bit) == 0) {
        atomic_or(word, bit);
      }
    } else if (bin != scalar::k_no_bin && place_.typed_totals()[bin] == 0) {
      place_.typed_totals()[bin] = 1;
    }
  }

  WEFT_DEVICE_FUNCTION void finish_thread() {}

  WEFT_DEVICE_FUNCTION void add_to_totals() const {
    for (int word = threadIdx.x; word < word_count(); word += Config::k_block_size) {
      if (words()[word] != 0) {
        atomic_or(place_.bits + word, words()[word]);
      }
    }
  }

 private:
  // Before the first word is one for k_no_bin.
  static WEFT_DEVICE_FUNCTION SharedPtr<uint32_t> words() { return dynamic_shared<uint32_t>() + 1; }
  WEFT_DEVICE_FUNCTION int word_count() const {
    return Config::k_fits_shared ? (place_.bins + 31) / 32 : 0;
  }

  const TallyPlace<Config>& place_;
};

template <class Config>
WEFT_DEVICE_FUNCTION auto start_tally(const TallyPlace<Config>& place) {
  constexpr auto k_tally = static_cast<Tally>(Config::k_tally);
  if constexpr (k_tally == Tally::presence) {
    return PresentBins<Config>(place);
  } else if constexpr (!Config::k_fits_shared) {
    return ByRuns<Config, CachedBins<Config>>(place);
  } else if constexpr (k_tally == Tally::count) {
    return SharedBins<Config>(place);
  } else {
    return ByRuns<Config, SharedBins<Config>>(place);
  }
}

}  // namespace weft::impl::cuda::device
