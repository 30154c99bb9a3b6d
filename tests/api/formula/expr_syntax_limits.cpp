#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "tests/support/test.hpp"

namespace weft::test {
namespace {

std::string repeated(const std::string& part, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    text += part;
  }
  return text;
}

std::string nested(const std::string& opening, int depth) {
  return repeated(opening, depth) + "x" + repeated(")", depth);
}

Outcome past_limit(const std::string& text, const std::string& limit) {
  return fails([&] { return Expr(text, {"x"}); }, {"limit of " + limit});
}

void run_on_small_stack(std::function<void()> call) {
  constexpr long k_stack_bytes = 64L * 1024;
  pthread_attr_t attributes;
  REQUIRE(pthread_attr_init(&attributes) == 0);
  REQUIRE(pthread_attr_setstacksize(&attributes,
                                    std::max(k_stack_bytes, sysconf(_SC_THREAD_STACK_MIN))) == 0);
  const auto start = [](void* argument) -> void* {
    (*static_cast<std::function<void()>*>(argument))();
    return nullptr;
  };
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, start, &call) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

}  // namespace

TEST_CASE("a formula has at most 16,384 bytes") {
  const Array x = upload<int>({7});
  CHECK(same(Expr(std::string(16383, ' ') + "x", {"x"})(x), x));
  CHECK(past_limit(std::string(16384, ' ') + "x", "16384 bytes"));
}

TEST_CASE("a formula nests at most 100 brackets") {
  const Array x = upload<int>({7});
  CHECK(same(Expr(nested("(", 100), {"x"})(x), x));
  CHECK(same(Expr(nested("abs(", 100), {"x"})(x), x));
  CHECK(holds<int>(Expr(repeated("(x) + ", 199) + "(x)", {"x"})(x), {1400}));
  CHECK(past_limit(nested("(", 101), "100 levels"));
  CHECK(past_limit(nested("abs(", 101), "100 levels"));
}

TEST_CASE("a formula has at most 1,024 terms, and repeats count once") {
  const Array x = upload<int>({1});
  CHECK(holds<int>(Expr("x" + repeated("+x", 1023), {"x"})(x), {1024}));
  CHECK(past_limit("x" + repeated("+x", 1024), "1024 distinct terms"));

  std::string doubled = "x";
  for (int round = 0; round < 11; ++round) {
    doubled = "(" + doubled + "+" + doubled +
              ")";  // NOLINT(performance-inefficient-string-concatenation)
  }
  CHECK(holds<int>(Expr(doubled, {"x"})(x), {2048}));
}

TEST_CASE("a formula has at most 64 inputs") {
  std::vector<std::string> names(65, "x");
  for (std::size_t i = 0; i < names.size(); ++i) {
    names[i] += std::to_string(i);
  }
  CHECK(fails([&] { return Expr("x0", names); }, {"65", "64"}));
}

TEST_CASE("no formula overflows a small stack") {
  const std::vector<std::string> too_large{repeated("-", 16000) + "x", repeated("x**", 5000) + "x",
                                           repeated("(", 16000)};
  const std::string deepest = nested("x<x|x^x&x<<x+x*-x**abs(", 100);
  std::vector<Outcome> outcomes;
  Expr parsed;
  run_on_small_stack([&] {
    for (const std::string& text : too_large) {
      outcomes.push_back(past_limit(text, "1"));
    }
    parsed = Expr(deepest, {"x"});
  });
  REQUIRE(outcomes.size() == too_large.size());
  for (const Outcome& outcome : outcomes) {
    CHECK(outcome);
  }
  CHECK(parsed.text() == deepest);
}

}  // namespace weft::test
