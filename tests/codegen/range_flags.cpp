// The words in which kernels report bad indices. The test plays the GPU.
#include "kernels/cuda/range_flags.hpp"

#include <array>
#include <deque>

#include "tests/support/catch.hpp"

namespace weft::impl::cuda {
namespace {

class Point final : public Marker {
 public:
  explicit Point(const bool& is_reached) : is_reached_(is_reached) {}

  [[nodiscard]] bool reached() const override { return is_reached_; }
  void wait() const override {}
  [[nodiscard]] double seconds_since(const Marker& /*start*/) const override { return 0; }

 private:
  const bool& is_reached_;
};

struct Words {
  std::deque<std::array<const char*, 4>> pages;
  bool is_idle = true;
  RangeFlags flags{[this] { return std::span<const char*>(pages.emplace_back()); }};
  StreamFlags::MarkEnd mark_end = [this] { return std::make_unique<Point>(is_idle); };

  // Gives the word of a stream that is then gone.
  const char** use_a_stream() {
    const auto flag = flags.make();
    const char** word = flag->address();
    flags.keep_until(std::make_shared<StreamFlags>(flag), mark_end());
    return word;
  }

  // Likewise, of a graph that is launched on a stream.
  const char** use_a_graph(StreamFlags& stream) {
    const auto flag = flags.make();
    const char** word = flag->address();
    stream.watch(flag, mark_end);
    flag->close();
    return word;
  }
};

TEST_CASE_METHOD(Words, "streams and graphs that come and go reuse their words") {
  StreamFlags stream(flags.make());
  for (int round = 0; round < 100; ++round) {
    use_a_stream();
    use_a_graph(stream);
  }
  CHECK(pages.size() == 1);
}

TEST_CASE_METHOD(Words, "a word is not reused while its work may run") {
  is_idle = false;
  StreamFlags stream(flags.make());
  std::set<const char**> words;
  for (int round = 0; round < 10; ++round) {
    words.insert(use_a_stream());
    words.insert(use_a_graph(stream));
  }
  CHECK(words.size() == 20);
  is_idle = true;
  flags.report();
}

TEST_CASE_METHOD(Words, "a message outlives its word, and is reported once") {
  const char** word = use_a_stream();
  *word = "bad";
  const auto later = flags.make();
  CHECK(later->address() == word);
  CHECK_NOTHROW(later->report());
  CHECK_THROWS_WITH(flags.report(), "earlier on the stream, bad");
  CHECK_NOTHROW(flags.report());
}

TEST_CASE_METHOD(Words, "a stream keeps the message of a graph that is gone") {
  StreamFlags stream(flags.make());
  *use_a_graph(stream) = "bad";
  use_a_graph(stream);
  CHECK_THROWS_WITH(stream.report(), "earlier on the stream, bad");
  CHECK_NOTHROW(flags.report());
}

}  // namespace
}  // namespace weft::impl::cuda
