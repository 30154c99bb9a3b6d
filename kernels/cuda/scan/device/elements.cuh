// What a scan keeps of an element in shared memory, on the way in and on the way out. Each kind of
// scan has:
//
//   Entry
//   read(place)       an element's entry
//   entry_of(result)
//   output_of(entry)
#pragma once

#include "kernels/cuda/scan/device/tiles.cuh"
#include "kernels/scalar/scan_roles.hpp"

namespace weft::impl::cuda::device {

template <class Config>
constexpr auto k_scan_kind = static_cast<ScanKind>(Config::k_kind);

// An entry is the bits of the one input and then of the result as Config::Kept, so that a wide
// state need not make tiles short.
template <class Config>
struct FoldedElements {
  using Entry = typename scalar::UnsignedOfSize<Config::k_entry_size>::Type;
  using Kept = typename Config::Kept;
  using Place = Offsets<typename Config::Index, Config::k_operands>;

  const Operands<Config>& operands;

  WEFT_DEVICE_FUNCTION FoldedElements(const ScanTiles<Config>& tiles,
                                      const typename ScanTiles<Config>::Tile& /*tile*/)
      : operands(tiles.operands) {}

  WEFT_DEVICE_FUNCTION Entry read(Place place) const {
    Entry entry;
    Config::Inputs::each(
        [&]<class In>(In) { entry = load_element<In::k_size>(operands.data[0], place.of[0]); });
    return entry;
  }

  WEFT_DEVICE_FUNCTION typename Config::Value value(typename Config::ElementWord entry) const {
    return result_of<Config>(&entry, operands.uniforms);
  }

  static WEFT_DEVICE_FUNCTION Entry entry_of(auto result) {
    return scalar::to_word(scalar::cast<Kept>(result));
  }

  static WEFT_DEVICE_FUNCTION auto output_of(Entry entry) {
    return scalar::cast<typename Config::Output>(scalar::from_word<Kept>(entry));
  }
};

// An entry is a factor and a term; or the term alone, if each column has one factor.
template <class Config>
struct LinearElements {
  using Value = typename Config::Value;
  using Tile = typename ScanTiles<Config>::Tile;
  using Place = Offsets<typename Config::Index, Config::k_operands>;
  static constexpr bool k_has_one_factor = Config::k_has_one_factor != 0;
  static constexpr int k_term = k_has_one_factor ? 0 : 1;

  struct Entry {
    Value parts[k_term + 1];
  };

  const ScanTiles<Config>& tiles;
  const Tile& tile;
  Value one_factor;

  WEFT_DEVICE_FUNCTION LinearElements(const ScanTiles<Config>& all, const Tile& own)
      : tiles(all),
        tile(own),
        one_factor(k_has_one_factor ? evaluate<k_scan_factor>(own.column) : Value()) {}

  WEFT_DEVICE_FUNCTION Entry read(Place place) const {
    if constexpr (k_has_one_factor) {
      return {evaluate<k_scan_value>(place)};
    } else {
      return {evaluate<k_scan_factor>(place), evaluate<k_scan_value>(place)};
    }
  }

  WEFT_DEVICE_FUNCTION Value factor(Entry entry) const {
    return k_has_one_factor ? one_factor : entry.parts[0];
  }
  static WEFT_DEVICE_FUNCTION Value& term(Entry& entry) { return entry.parts[k_term]; }

  // Of the line that starts at a row of the tile.
  WEFT_DEVICE_FUNCTION Value initial(int row) const {
    return evaluate<k_scan_initial>(tiles.rows.at(tile.first_row + row, tile.column));
  }

  static WEFT_DEVICE_FUNCTION Entry entry_of(Value result) { return {result}; }

  static WEFT_DEVICE_FUNCTION auto output_of(Entry entry) {
    return scalar::cast<typename Config::Output>(entry.parts[0]);
  }

 private:
  template <ScanRole Role>
  WEFT_DEVICE_FUNCTION Value evaluate(Place place) const {
    Items<typename Config::ElementWord, Config::k_inputs> inputs;
    Config::Inputs::each([&]<class In>(In) {
      inputs[In::k_number] =
          load_element<In::k_size>(tiles.operands.data[In::k_number], place.of[In::k_number]);
    });
    return result_of<Config, Role>(inputs, tiles.operands.uniforms);
  }
};

}  // namespace weft::impl::cuda::device
