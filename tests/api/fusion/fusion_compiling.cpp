// Fusion must stop compiling.

#include "tests/api/fusion/fusing.hpp"

namespace weft::test {

TEST_CASE_METHOD(Fusing, "a loop compiles nothing after its first rounds, read or not", "[gpu]") {
  const bool reads = GENERATE(true, false);
  CAPTURE(reads);
  Array position = noise_on(stream, 1000);
  Array speed = noise_on(stream, 1000, 2);
  const auto run = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      const double step = 1e-3 / (round + 1.5);
      speed = speed - step * position;
      position += step * speed;
      position = abs(position);
      if (reads) {
        static_cast<void>(position.to_vector<float>());
      }
    }
  };
  // Work that nothing reads is cut every few hundred steps.
  run(reads ? 3 : 300);
  const std::uint64_t loaded = kernels_loaded();
  run(2000);
  CHECK(kernels_loaded() == loaded);
}

TEST_CASE_METHOD(Fusing, "scalars and shapes need no new kernel", "[gpu]") {
  const auto run = [&](int round) {
    const Array x = noise_on(stream, 4096 + (16 * round));
    const Array y = tanh(x * (round + 0.3)) + round;
    CHECK(kernels_pending() == 1);
  };
  run(1);
  const std::uint64_t loaded = kernels_loaded();
  for (int round = 2; round < 20; ++round) {
    run(round);
  }
  CHECK(kernels_loaded() == loaded);
}

TEST_CASE_METHOD(Fusing, "a formula's literals are parameters") {
  const Array x = from_host<float>(stream, {1, 2});
  const auto run = [&](int literal) {
    const std::string text = std::to_string(literal);
    const Array y = Expr("a*" + text + ".5 + " + text, {"a"})(-x) * 2;
    const auto value = static_cast<float>(literal);
    CHECK(holds<float>(y, {-1, (-2 * value) - 2}));
  };
  run(3);
  const std::uint64_t loaded = kernels_loaded();
  for (int literal = 4; literal < 20; ++literal) {
    run(literal);
  }
  CHECK(kernels_loaded() == loaded);
}

TEST_CASE_METHOD(Fusing, "a plan that is used again takes each call's own scalars") {
  const Array x = from_host<double>(stream, {1, 2, 3, 6});
  for (const double value : {2.0, 3.0, 0.5, 0.0, 1.0, 2.0}) {
    CAPTURE(value);
    const auto calls_on = [&](const Array& input) {
      return var(pow(input, value) / (value + 1), {}, ReduceOptions().correction(value)) + value;
    };
    const Array fused = calls_on(x);
    CHECK(same(fused, calls_on(x.on(stream_with(WEFT_FUSION_OFF)))));
  }
}

}  // namespace weft::test
