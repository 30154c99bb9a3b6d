// Gathers, and scatters that only store. Both move words of up to 16 bytes, whatever they mean.
#pragma once

#include <weft/words.cuh>

#include "kernels/cuda/index/device/locator.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct IndexedCopy {
  using Index = typename Config::Index;
  using Word = detail::Word<Config::k_word_size>;
  static constexpr int k_unroll = Config::k_unroll;

  Locator<Config> locator;
  IndexedCopyParameters parameters;

  WEFT_DEVICE_FUNCTION GlobalPtr<Word> table() const { return parameters.table.as<Word>(); }
  WEFT_DEVICE_FUNCTION GlobalPtr<Word> list() const { return parameters.list.as<Word>(); }

  WEFT_DEVICE_FUNCTION void run() const {
    Location<Index> at[k_unroll];
    const bool met_bad_index = locator.locate(blockIdx.x, at);
    copy(at);
    locator.report(met_bad_index, blockIdx.x);
  }

  WEFT_DEVICE_FUNCTION void copy(const Location<Index>* at) const {
    Word words[k_unroll];
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      if constexpr (Config::k_gathers != 0) {
        words[i] = at[i].is_good() ? table()[at[i].in_table] : Word{};
      } else {
        words[i] = list()[at[i].in_list];
      }
    }
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      if (Config::k_gathers != 0 && at[i].exists) {
        list()[at[i].in_list] = words[i];
      } else if (at[i].is_good()) {
        table()[at[i].in_table] = words[i];
      }
    }
  }
};

}  // namespace weft::impl::cuda::device
