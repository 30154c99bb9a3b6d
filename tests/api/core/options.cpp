// Option structs from callers built against older and newer headers.

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string>
#include <vector>

#include "tests/support/test.hpp"

namespace weft::test {

namespace {

/** A struct as a caller would pass it who thinks it has `size` bytes. No byte follows those. */
template <class Options>
class Resized {
 public:
  Resized(Options options, std::size_t size) : words_(size / sizeof(std::uint64_t)) {
    options.struct_size = size;
    std::memcpy(words_.data(), &options, std::min(size, sizeof(options)));
  }

  void set_last_word(std::uint64_t value) { words_.back() = value; }
  [[nodiscard]] const Options* get() const {
    return reinterpret_cast<const Options*>(words_.data());
  }

 private:
  std::vector<std::uint64_t> words_;
};

Array variance(const WeftReduceOptions* options) {
  const Array x = upload<double>({1, 3});
  return Array::from_call(WeftArray_Reduce, WEFT_REDUCTION_VAR, x.get(), nullptr, WEFT_ALL_AXES,
                          options);
}

Stream make_stream(const WeftStreamOptions* options) {
  return Stream::from_call(WeftStream_Create, device().get(), options);
}

constexpr WeftReduceOptions k_sample_variance{sizeof(WeftReduceOptions), WEFT_REDUCE_KEEP_DIMS, 1,
                                              WEFT_DTYPE_FLOAT32, 0};

}  // namespace

TEST_CASE("NULL and zeroed options mean the defaults") {
  CHECK(holds_one(variance(nullptr), 1.0));
  CHECK(holds_one(variance(ReduceOptions().get()), 1.0));
  const WeftReduceOptions zeroed{};
  CHECK(holds_one(variance(&zeroed), 1.0));
  CHECK(make_stream(nullptr).device() == device());
}

TEST_CASE("fields past the end of a shorter struct take their defaults") {
  // The fields stay set behind the stated size, where they must not be read.
  WeftReduceOptions options = k_sample_variance;
  CHECK(holds<float>(variance(&options), {2}));
  options.struct_size = offsetof(WeftReduceOptions, dtype);
  CHECK(holds<double>(variance(&options), {2}));
  options.struct_size = offsetof(WeftReduceOptions, correction);
  CHECK(holds<double>(variance(&options), {1}));
  options.struct_size = offsetof(WeftReduceOptions, flags);
  CHECK(holds_one(variance(&options), 1.0));

  CHECK(holds<double>(variance(Resized(k_sample_variance, 16).get()), {1}));
  CHECK(make_stream(Resized(WeftStreamOptions{}, 8).get()).device() == device());
}

TEST_CASE("a longer struct is accepted only if its unknown tail is zero") {
  Resized reduce_options(k_sample_variance, sizeof(WeftReduceOptions) + 24);
  CHECK(holds<float>(variance(reduce_options.get()), {2}));
  reduce_options.set_last_word(1ULL << 63U);
  CHECK(fails([&] { return variance(reduce_options.get()); }, {"WeftArray_Reduce", "options"}));

  Resized stream_options(WeftStreamOptions{}, sizeof(WeftStreamOptions) + 8);
  CHECK(make_stream(stream_options.get()).device() == device());
  stream_options.set_last_word(1);
  CHECK(fails([&] { return make_stream(stream_options.get()); }, {"WeftStream_Create", "options"}));
}

TEST_CASE("options that make no sense are refused") {
  WeftReduceOptions options = k_sample_variance;
  std::string field;
  SECTION("a size too small for itself") {
    options.struct_size = 4;
    field = "struct_size";
  }
  SECTION("a size that was forgotten") {
    options.struct_size = 0;
    field = "struct_size";
  }
  SECTION("an unknown flag") {
    options.flags = 1ULL << 40U;
    field = "flags";
  }
  SECTION("an unknown dtype") {
    options.dtype = 99;
    field = "dtype";
  }
  SECTION("a reserved field") {
    options.reserved = 1;
    field = "reserved";
  }
  CHECK(fails([&] { return variance(&options); }, {field}));
}

TEST_CASE("an options struct has at most 4,096 bytes") {
  CHECK(holds<float>(variance(Resized(k_sample_variance, 4096).get()), {2}));
  CHECK(fails([&] { return variance(Resized(k_sample_variance, 4104).get()); }, {"4104", "4096"}));
}

}  // namespace weft::test
