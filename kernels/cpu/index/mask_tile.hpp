// Reading a mask a tile at a time, in row-major order.
#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "kernels/common/tasks/index.hpp"
#include "kernels/cpu/engine/block_functions.hpp"
#include "kernels/cpu/engine/tiles.hpp"
#include "kernels/cpu/engine/widest_element.hpp"

namespace weft::impl::cpu {

// Eight bytes that are each 0 or 1 are handled as one word.
inline constexpr int k_group = 8;
static_assert(std::endian::native == std::endian::little);

using TileWords = std::array<WidestElement, Mask::k_tile_size>;

// For each pattern of eight bits, the numbers of those that are set.
inline constexpr auto k_set_bits = [] {
  std::array<std::array<uint16_t, k_group>, 256> table{};
  for (unsigned pattern = 0; pattern < table.size(); ++pattern) {
    int found = 0;
    for (uint16_t bit = 0; bit < k_group; ++bit) {
      if (((pattern >> bit) & 1U) != 0) {
        table[pattern][found++] = bit;
      }
    }
  }
  return table;
}();

// The elements of an operand from number `first` on, side by side: in place, or copied to `buffer`.
inline const std::byte* packed(Operand operand, const Dims& shape, const Dims& strides,
                               int64_t first, int64_t count, TileWords& buffer) {
  const int size = item_size(operand.dtype);
  if (is_row_major(shape, strides)) {
    return operand.data + (first * size);
  }
  auto* target = reinterpret_cast<std::byte*>(buffer.data());
  const int rank = shape.size();
  for (int64_t done = 0; done < count;) {
    int64_t offset = 0;
    int64_t number = first + done;
    for (int axis = rank - 1; axis >= 0; --axis) {
      offset += number % shape[axis] * strides[axis];
      number /= shape[axis];
    }
    // The rest of a row, or as many whole rows as are next to each other.
    const int64_t column = (first + done) % shape.back();
    Tile piece{1, std::min(shape.back() - column, count - done)};
    if (rank > 1 && piece.columns == shape.back()) {
      const int64_t row = (first + done) / shape.back() % shape[rank - 2];
      piece.rows = std::min(shape[rank - 2] - row, (count - done) / shape.back());
    }
    copy_tile(target, {done, piece.columns, 1}, operand.data,
              {offset, rank > 1 ? strides[rank - 2] : 0, strides.back()}, piece, size);
    done += piece.size();
  }
  return target;
}

// One tile of a mask at a time.
class MaskTile {
 public:
  explicit MaskTile(const Mask& mask)
      : mask_(mask), to_truth_(find_cast_function(mask.elements.dtype, DType::boolean)) {}

  void move_to(int64_t number) {
    first_ = number * Mask::k_tile_size;
    size_ = std::min<int64_t>(Mask::k_tile_size, mask_.space.size() - first_);
    truths_[group_count() - 1] = 0;
    to_truth_(truths_.data(), elements_of(mask_.elements, 0), nullptr, size_);
  }

  [[nodiscard]] int64_t first() const { return first_; }

  // Valid until the next call.
  const std::byte* elements_of(Operand operand, int number) {
    return packed(operand, mask_.space.shape, mask_.space.strides[number], first_, size_, buffer_);
  }

  [[nodiscard]] int64_t count_chosen() const {
    const auto* truths = reinterpret_cast<const uint8_t*>(truths_.data());
    uint16_t count = 0;
    for (int64_t i = 0; i < size_; ++i) {
      count += truths[i];
    }
    return count;
  }

  // Their places in the tile. There is no branch on the mask to guess wrong.
  std::span<const uint16_t> list_chosen() {
    constexpr uint64_t k_each_byte = 0x0101010101010101;
    constexpr uint64_t k_bytes_to_bits = 0x0102040810204080;
    constexpr uint64_t k_each_place = 0x0001000100010001;
    size_t count = 0;
    for (int64_t group = 0; group < group_count(); ++group) {
      const uint64_t truths = truths_[group];
      auto places =
          std::bit_cast<std::array<uint64_t, 2>>(k_set_bits[(truths * k_bytes_to_bits) >> 56U]);
      for (uint64_t& four : places) {
        four += group * k_group * k_each_place;
      }
      std::memcpy(&places_[count], places.data(), sizeof(places));
      count += (truths * k_each_byte) >> 56U;
    }
    return {places_.data(), count};
  }

 private:
  [[nodiscard]] int64_t group_count() const { return ceil_divide(size_, k_group); }

  const Mask& mask_;
  BlockFunction to_truth_;
  int64_t first_ = 0;
  int64_t size_ = 0;
  TileWords buffer_;
  std::array<uint64_t, Mask::k_tile_size / k_group> truths_;
  std::array<uint16_t, Mask::k_tile_size> places_;
};

}  // namespace weft::impl::cpu
