// What a caller of the C interface sees when a call is wrong.

#include <functional>
#include <string>
#include <vector>

#include "tests/support/pool.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

/** Whether a call fails with all the words in its message, and clears its out-parameter. */
template <class Function, class... Arguments>
Outcome refuses(const Words& words, Function function, Arguments... arguments) {
  int unrelated = 0;
  auto* out = reinterpret_cast<WeftArray*>(&unrelated);
  Outcome outcome = fails(function(arguments..., &out), words);
  if (outcome && out != nullptr) {
    return {"the out-parameter is not NULL"};
  }
  return outcome;
}

const WeftStream* stream() {
  return StreamRef(device()).get();
}

}  // namespace

TEST_CASE("an error names the function and the cause, and its result is NULL") {
  const Array matrix = zeros<float>(device(), {2, 3});
  const Array four = zeros<float>(device(), 4);
  const WeftArray* x = matrix.get();
  const Shape seven = 7;
  const Shape negative{2, -5};
  const IntList<std::int32_t> twice{1, 1};

  CHECK(refuses({"WeftArray_Empty", "-5"}, WeftArray_Empty, stream(), WEFT_DTYPE_INT8,
                negative.data(), 2));
  CHECK(refuses({"WeftArray_Binary", "(2, 3)", "(4,)"}, WeftArray_Binary, WEFT_OP_ADD, x,
                four.get()));
  CHECK(refuses({"WeftArray_Binary", "bitwise_and", "float32"}, WeftArray_Binary,
                WEFT_OP_BITWISE_AND, x, x));
  CHECK(refuses({"WeftArray_Binary", "sqrt"}, WeftArray_Binary, WEFT_OP_SQRT, x, x));
  CHECK(refuses({"WeftArray_Unary", "add"}, WeftArray_Unary, WEFT_OP_ADD, x));
  CHECK(refuses({"WeftArray_Reshape", "(7,)"}, WeftArray_Reshape, x, seven.data(), 1));
  CHECK(refuses({"WeftArray_Slice", "axis", "5"}, WeftArray_Slice, x, 5, 0, 1, 1));
  CHECK(refuses({"WeftArray_Slice", "step"}, WeftArray_Slice, x, 0, 0, 1, 0));
  CHECK(refuses({"WeftArray_Diff", "order", "-1"}, WeftArray_Diff, x, 0, -1));
  CHECK(refuses({"WeftArray_Reduce", "ax"}, WeftArray_Reduce, WEFT_REDUCTION_SUM, x, twice.data(),
                2, nullptr));
}

TEST_CASE("unknown constants and flags are refused") {
  const Array array = zeros<float>(device(), 3);
  const WeftArray* x = array.get();
  float value = 1;
  for (const std::int32_t unknown : {-7, 999}) {
    const std::string text = std::to_string(unknown);
    CHECK(refuses({"dtype", text}, WeftArray_Cast, x, unknown));
    CHECK(refuses({"op", text}, WeftArray_Unary, unknown, x));
    CHECK(refuses({"reduction", text}, WeftArray_Reduce, unknown, x, nullptr, WEFT_ALL_AXES,
                  nullptr));
    CHECK(refuses({"side", text}, WeftArray_AdjacentDifference, WEFT_OP_ADD, x, 0, unknown));
  }
  CHECK(refuses({"dtype"}, WeftArray_Empty, stream(), 0, nullptr, 0));
  CHECK(refuses({"op"}, WeftArray_Binary, 0, x, x));
  CHECK(refuses({"flags"}, WeftArray_Scalar, WEFT_DTYPE_FLOAT32, &value, 2));
  CHECK(refuses({"flags"}, WeftArray_Linspace, stream(), WEFT_DTYPE_FLOAT32, 0, 1, 5, 1ULL << 63U));
  CHECK(refuses({"flags"}, WeftArray_Wrap, stream(), WEFT_DTYPE_FLOAT32, nullptr, nullptr, 0,
                array.data(), 2, nullptr, nullptr));
  CHECK(fails(WeftArray_BeginAccess(x, nullptr, 0), {"flags"}));
  CHECK(fails(WeftArray_EndAccess(x, nullptr, 4), {"flags"}));
}

TEST_CASE("NULL is refused where something is needed") {
  const Array array = zeros<float>(device(), 3);
  const WeftArray* x = array.get();
  CHECK(refuses({"stream", "NULL"}, WeftArray_Empty, nullptr, WEFT_DTYPE_INT8, nullptr, 0));
  CHECK(refuses({"shape", "NULL"}, WeftArray_Empty, stream(), WEFT_DTYPE_INT8, nullptr, 2));
  CHECK(refuses({"value", "NULL"}, WeftArray_Scalar, WEFT_DTYPE_INT8, nullptr, 0));
  CHECK(refuses({"data", "NULL"}, WeftArray_FromHost, stream(), WEFT_DTYPE_INT8, nullptr, 0,
                nullptr, 1));
  CHECK(refuses({"NULL"}, WeftArray_Binary, WEFT_OP_ADD, x, nullptr));
  CHECK(refuses({"axes", "NULL"}, WeftArray_Permute, x, nullptr, 1));
  CHECK(refuses({"arrays", "NULL"}, WeftArray_Concat, nullptr, 2, 0));
  CHECK(fails(WeftArray_Copy(x, nullptr), {"WeftArray_Copy", "out", "NULL"}));
  CHECK(fails(WeftArray_CopyInto(x, nullptr), {"into", "NULL"}));
  CHECK(fails(WeftArray_ToHost(x, nullptr, 12), {"data", "NULL"}));
}

TEST_CASE("getters give nothing for NULL or a handle of another type") {
  const Array array = zeros<float>(device(), 3);
  const auto* not_an_array = reinterpret_cast<const WeftArray*>(stream());
  for (const WeftArray* x : {static_cast<const WeftArray*>(nullptr), not_an_array}) {
    CHECK(WeftArray_GetDType(x) == 0);
    CHECK(WeftArray_GetNDim(x) == 0);
    CHECK(WeftArray_GetNBytes(x) == 0);
    CHECK(WeftArray_GetFlags(x) == 0);
    CHECK(WeftArray_GetShape(x) == nullptr);
    CHECK(WeftArray_GetData(x) == nullptr);
    CHECK(WeftArray_GetStream(x) == nullptr);
    CHECK(refuses({"WeftArray_Copy", "array"}, WeftArray_Copy, x));
  }
  const auto* not_a_device = reinterpret_cast<const WeftDevice*>(array.get());
  CHECK(WeftDevice_GetGlobalMemSize(not_a_device) == 0);
  CHECK(WeftDevice_GetName(nullptr) == nullptr);
  CHECK(fails(WeftDevice_Synchronize(not_a_device), {"device"}));
  CHECK(WeftError_GetCode(nullptr) == 0);
  CHECK(WeftError_GetMessage(nullptr) == nullptr);
}

TEST_CASE("a failed call leaves numbers at 0") {
  std::int32_t done = 5;
  WeftDType dtype = 5;
  double seconds = 5;
  CHECK(fails(WeftStream_Query(nullptr, &done), {"stream"}));
  CHECK(fails(WeftDType_Promote(WEFT_DTYPE_INT8, 99, &dtype), {"99"}));
  CHECK(fails(WeftEvent_GetElapsed(nullptr, nullptr, &seconds), {"NULL"}));
  CHECK(done == 0);
  CHECK(dtype == 0);
  CHECK(seconds == 0);
}

TEST_CASE("a failed call changes no data and leaks no memory") {
  const Array into = upload<std::uint8_t>({1, 2, 3, 4});
  const Array bytes = upload<std::uint8_t>({9, 9, 9, 9});
  const Array floats = upload<float>({9, 9, 9, 9});
  const Array shorter = bytes[{0, 2}];
  const Expr sum_of("a + b", {"a", "b"});
  const std::vector<std::function<void()>> calls{
      [&] { into += 1000; },
      [&] { into += floats; },
      [&] { into += shorter; },
      [&] { into.assign(-1); },
      [&] { into.assign(shorter); },
      [&] { into.assign_from_host("abc", 3); },
      [&] { arange_into(254, 1, into); },
      [&] { concat_into({shorter, floats[{0, 2}]}, into); },
      [&] { concat_into({shorter, bytes}, into); },
      [&] { roll_into(shorter, 1, into); },
      [&] { tile_into(shorter, 3, into); },
      [&] { diff_into(bytes, into); },
      [&] { adjacent_difference_into(into, into, 0, Side::left, Op::divide); },
      [&] { sum_into(bytes, into); },
      [&] { sum_of.eval_into({bytes, floats}, into); },
      [&] { sum_of.eval_into({bytes}, into); }};
  const std::int64_t before = bytes_in_use();
  for (std::size_t i = 0; i < calls.size(); ++i) {
    CAPTURE(i);
    CHECK(fails(calls[i], {"Weft"}));
    CHECK(holds<std::uint8_t>(into, {1, 2, 3, 4}));
  }
  CHECK(bytes_in_use() == before);
}

}  // namespace weft::test
