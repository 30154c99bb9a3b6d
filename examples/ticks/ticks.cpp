// Turns raw trades and quotes into one-minute bars.
//
//   weft-ticks INPUT_FOLDER OUTPUT_FOLDER
//
// A table is a folder with one .npy file for each column. The input has two, in any row order:
//
//   trades/  symbol, time, price, size
//   quotes/  symbol, time, bid, ask
//
// Symbols are numbers below 2^20, and times are milliseconds since 1970. The output has a row for
// each symbol and minute with a trade, and the columns that make_bars() and main() name.
//
// The columns stay on the device. The host learns only how many rows each step leaves.

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <limits>
#include <map>
#include <stdexcept>
#include <string>
#include <weft/weft.hpp>

namespace {

namespace fs = std::filesystem;
using weft::Array;
using weft::Reduction;
using weft::Slice;
using Table = std::map<std::string, Array>;

constexpr std::int64_t k_bar_length = 60'000;
constexpr double k_newest_weight = 0.2;  // in the moving average

// A symbol and a time fit one int64, which then orders rows by both.
constexpr std::int64_t k_symbol_limit = std::int64_t{1} << 20U;
constexpr std::int64_t k_time_limit = std::int64_t{1} << 43U;

Array key_of(const Array& symbol, const Array& time) {
  return (symbol * k_time_limit) + time;
}

Array has_key(const Array& symbol, const Array& time) {
  return (symbol >= 0) & (symbol < k_symbol_limit) & (time >= 0) & (time < k_time_limit);
}

Table load_table(const weft::Device& device, const fs::path& folder,
                 std::initializer_list<std::string> names) {
  Table table;
  for (const std::string& name : names) {
    const fs::path file = folder / (name + ".npy");
    const bool is_integer = name == "symbol" || name == "time";
    table[name] =
        weft::load(device, file).cast(is_integer ? weft::DType::int64 : weft::DType::float64);
    if (table[name].ndim() != 1 || table[name].size() != table[*names.begin()].size()) {
      throw std::runtime_error(file.string() + " must have one axis, as long as the others");
    }
  }
  return table;
}

// The rows that are `valid` and have a usable key, by symbol and then time. The sort is stable, so
// rows of one moment keep their order. Only row numbers are moved until the last step.
Table clean_and_sort(Table table, const Array& valid) {
  const Array kept = weft::flatnonzero(valid & has_key(table["symbol"], table["time"]));
  const Array keys = weft::take(key_of(table["symbol"], table["time"]), kept);
  const Array rows = weft::take(kept, weft::argsort(keys));
  for (auto& [name, column] : table) {
    column = weft::take(column, rows);
  }
  return table;
}

Table clean_trades(const Table& trades) {
  const Array& price = trades.at("price");
  const Array& size = trades.at("size");
  const Array valid = (price > 0) & (size > 0) & weft::isfinite(price * size);
  return clean_and_sort(trades, valid);
}

Table clean_quotes(const Table& quotes) {
  const Array& bid = quotes.at("bid");
  const Array& ask = quotes.at("ask");
  const Array valid = (bid > 0) & (bid <= ask) & weft::isfinite(ask);
  return clean_and_sort(quotes, valid);
}

// The trades of a bar are neighbours, so each column is one reduction over segments.
Table make_bars(const Table& trades) {
  const Array& price = trades.at("price");
  const Array& size = trades.at("size");
  const Array start = trades.at("time") - (trades.at("time") % k_bar_length);
  const Array offsets = weft::run_length_encode(key_of(trades.at("symbol"), start)).offsets;
  const Array first = offsets[Slice::until(-1)];
  const Array last = offsets[Slice::from(1)] - 1;
  const Array volume = weft::segmented_reduce(Reduction::sum, size, offsets);
  return {
      {"symbol", weft::take(trades.at("symbol"), first)},
      {"start", weft::take(start, first)},
      {"open", weft::take(price, first)},
      {"high", weft::segmented_reduce(Reduction::max, price, offsets)},
      {"low", weft::segmented_reduce(Reduction::min, price, offsets)},
      {"close", weft::take(price, last)},
      {"volume", volume},
      {"vwap", weft::segmented_reduce(Reduction::sum, price * size, offsets) / volume},
  };
}

// average[i] = (1 - weight) * average[i-1] + weight * value[i], for all symbols in one scan: a
// weight of 1 at a symbol's first row forgets the symbol before.
Array moving_average(const Array& symbol, const Array& value) {
  // The difference keeps row 0 as it is, and adding 1 makes sure that it is not 0.
  const Array is_first = weft::adjacent_difference(symbol + 1) != 0;
  const Array weight = weft::where(is_first, 1.0, k_newest_weight);
  return weft::linear_scan(1 - weight, weight * value);
}

// The as-of join: for each symbol and time, the middle of that symbol's latest quote up to then,
// or NaN if there is none.
Array mid_price_as_of(const Table& quotes, const Array& symbol, const Array& time) {
  // Row 0 is of no symbol, so that every search has a row to end at.
  const weft::Stream stream = symbol.stream();
  const Array quoted = weft::concat({weft::full<std::int64_t>(stream, 1, -1), quotes.at("symbol")});
  const Array mid =
      weft::concat({weft::zeros<double>(stream, 1), (quotes.at("bid") + quotes.at("ask")) / 2});

  const Array keys = key_of(quotes.at("symbol"), quotes.at("time"));
  const Array latest = weft::searchsorted(keys, key_of(symbol, time), weft::Side::right);
  return weft::where(weft::take(quoted, latest) == symbol, weft::take(mid, latest),
                     std::numeric_limits<double>::quiet_NaN());
}

void run(const fs::path& input, const fs::path& output) {
  const auto device = weft::Device::open();
  const Table trades =
      clean_trades(load_table(device, input / "trades", {"symbol", "time", "price", "size"}));
  const Table quotes =
      clean_quotes(load_table(device, input / "quotes", {"symbol", "time", "bid", "ask"}));

  Table bars = make_bars(trades);
  bars["average"] = moving_average(bars["symbol"], bars["close"]);
  const Array last_moment = weft::minimum(bars["start"] + k_bar_length, k_time_limit) - 1;
  bars["mid"] = mid_price_as_of(quotes, bars["symbol"], last_moment);

  fs::create_directories(output);
  for (const auto& [name, column] : bars) {
    weft::save(column, output / (name + ".npy"));
  }
  std::cout << "valid trades        " << trades.at("time").size() << '\n'
            << "valid quotes        " << quotes.at("time").size() << '\n'
            << "bars                " << bars["start"].size() << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 3) {
      throw std::runtime_error("usage: weft-ticks INPUT_FOLDER OUTPUT_FOLDER");
    }
    run(argv[1], argv[2]);
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::cerr << "weft-ticks: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
