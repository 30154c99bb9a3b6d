// Following indices from a list's elements to a table's. See Indexing in
// kernels/common/tasks/index.hpp.
#pragma once

#include "kernels/cuda/device/range_report.cuh"
#include "kernels/cuda/index/device/parameters.hpp"
#include "kernels/scalar/indexing.hpp"

namespace weft::impl::cuda::device {

template <class Index>
struct Location {
  Index in_table;
  Index in_list;
  bool exists;  // whether the list has an element of this number
  bool is_bad;

  WEFT_DEVICE_FUNCTION bool is_good() const { return exists && !is_bad; }
};

template <class Config>
struct Locator {
  using Index = typename Config::Index;
  static constexpr int k_unroll = Config::k_unroll;
  static constexpr int k_batch_size = Config::k_block_size * k_unroll;
  static constexpr auto k_mode = static_cast<IndexMode>(Config::k_mode);

  Walk<Index, Config::k_rank, Config::k_axes + 2> walk;
  LocatorParameters parameters;
  LocatorAxis axes[Config::k_axes];
  RangeReport range_report;

  WEFT_DEVICE_FUNCTION int64_t count() const { return parameters.count; }

  // The number of a thread's i-th element in a block's batch.
  static WEFT_DEVICE_FUNCTION Index number_of(Index batch, int i) {
    return (batch * k_batch_size) + (i * Config::k_block_size) + static_cast<int>(threadIdx.x);
  }

  // Locates a thread's elements, and returns whether an index was bad. One that does not exist has
  // the last one's offsets, so that loads need no branch and are in flight together.
  WEFT_DEVICE_FUNCTION bool locate(Index batch, Location<Index>* locations) const {
    return locate_each([batch](int i) { return number_of(batch, i); }, locations);
  }

  // Likewise, for the elements whose numbers numbers(i) gives.
  template <class Numbers>
  WEFT_DEVICE_FUNCTION bool locate_each(const Numbers& numbers, Location<Index>* locations) const {
    int64_t indices[k_unroll][Config::k_axes];
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      const Index number = numbers(i);
      const auto offsets = walk.at(least<Index>(number, count() - 1));
      locations[i] = {offsets.of[0], offsets.of[1], number < static_cast<Index>(count()), false};
#pragma unroll
      for (int axis = 0; axis < Config::k_axes; ++axis) {
        indices[i][axis] = load_index(axes[axis], offsets.of[axis + 2]);
      }
    }
    bool met_bad_index = false;
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
#pragma unroll
      for (int axis = 0; axis < Config::k_axes; ++axis) {
        const int64_t position = resolve(axes[axis], indices[i][axis]);
        locations[i].is_bad |= position < 0;
        locations[i].in_table +=
            static_cast<Index>(position) * static_cast<Index>(axes[axis].stride);
      }
      met_bad_index |= locations[i].is_bad;
    }
    return met_bad_index;
  }

  // For a thread that has located its elements of `batch`, and of any later ones `step` apart. It
  // looks for the bad index again, since remembering it would cost the usual case registers.
  WEFT_DEVICE_FUNCTION void report(bool met_bad_index, Index batch, Index step = 1) const {
    if constexpr (k_mode == IndexMode::check) {
      if (!met_bad_index) {
        return;
      }
#pragma unroll 1
      for (int i = 0;; ++i) {
        const Index number = number_of(batch + (i / k_unroll * step), i % k_unroll);
        if (raise_if_bad(least<Index>(number, count() - 1)) || number >= count()) {
          return;
        }
      }
    }
  }

 private:
  WEFT_DEVICE_FUNCTION bool raise_if_bad(Index number) const {
    const auto offsets = walk.at(number);
#pragma unroll
    for (int axis = 0; axis < Config::k_axes; ++axis) {
      const int64_t index = load_index(axes[axis], offsets.of[axis + 2]);
      if (resolve(axes[axis], index) < 0) {
        const bool is_negative = signed_size_of(axes[axis]) < 0 && index < 0;
        raise_bits(range_report, index, is_negative, axes[axis].extent);
        return true;
      }
    }
    return false;
  }

  // Only indices of several dtypes are told apart at run time.
  static WEFT_DEVICE_FUNCTION int signed_size_of(const LocatorAxis& axis) {
    return Config::k_signed_size != 0 ? Config::k_signed_size : static_cast<int>(axis.signed_size);
  }

  static WEFT_DEVICE_FUNCTION int64_t load_index(const LocatorAxis& axis, Index offset) {
    switch (signed_size_of(axis)) {
      case -1:
        return axis.indices.template as<int8_t>()[offset];
      case -2:
        return axis.indices.template as<int16_t>()[offset];
      case -4:
        return axis.indices.template as<int32_t>()[offset];
      case 1:
        return axis.indices[offset];
      case 2:
        return axis.indices.template as<uint16_t>()[offset];
      case 4:
        return axis.indices.template as<uint32_t>()[offset];
      default:
        return axis.indices.template as<int64_t>()[offset];
    }
  }

  static WEFT_DEVICE_FUNCTION int64_t resolve(const LocatorAxis& axis, int64_t index) {
    return signed_size_of(axis) < 0
               ? scalar::resolve_index<k_mode>(index, axis.extent)
               : scalar::resolve_index<k_mode>(static_cast<uint64_t>(index), axis.extent);
  }
};

}  // namespace weft::impl::cuda::device
