// The CPU replays a graph of a communicator's calls while other threads use its arrays.

#include <array>
#include <chrono>
#include <future>
#include <thread>
#include <vector>

#include "tests/support/ranks.hpp"
#include "tests/support/test.hpp"

namespace weft::test {
namespace {

constexpr double k_timeout_seconds = 60;
constexpr int k_rounds = 200;

template <class Work>
auto start(const Work& work) {
  return std::async(std::launch::async, work);
}

Comm lone_rank() {
  return {device(), Comm::unique_id(device()), 1, 0};
}

/** The first rank replays graphs, and the test makes the calls of the second. */
struct TwoRanks {
  TwoRanks() {
    const Comm::Id id = Comm::unique_id(device());
    auto joining = start([&] { return Comm(device(), id, 2, 0, k_timeout_seconds); });
    second = Comm(device(), id, 2, 1, k_timeout_seconds);
    first = joining.get();
  }

  /** Launches a graph that swaps an int with the second rank, and works while that is held up. */
  template <class Work>
  void launch_around(const Graph& graph, const Work& work) const {
    auto launch = start([&] { graph.launch(); });
    const Array token = empty<int>(device(), 1);
    second.receive_into(0, token);
    work();
    second.send(token, 0);
    launch.get();
  }

  const Stream stream = Stream::create(device());
  Comm first;
  Comm second;
};

}  // namespace

TEST_CASE("a replay and another thread's calls lose none of each other's writes", "[cpu]") {
  const Comm comm = lone_rank();
  const Stream stream = Stream::create(device());
  const Array counts = zeros<int>(stream, 100'000);
  const Array token = zeros<int>(stream, 1);
  stream.set_fusion_flags(WEFT_FUSION_OFF);
  const Graph graph = capture(stream, [&] {
    counts += 1;
    comm.broadcast_into(token, 0, token);
    counts += 1;
  });
  auto other = start([&] {
    for (int round = 0; round < 10 * k_rounds; ++round) {
      counts += 1;
    }
  });
  int launches = 0;
  for (; other.wait_for(std::chrono::seconds(0)) != std::future_status::ready; ++launches) {
    graph.launch();
  }
  other.get();
  CHECK(holds(counts, std::vector(counts.size(), (10 * k_rounds) + (2 * launches))));
}

TEST_CASE("launches of one graph from two threads do not mix their messages", "[cpu]") {
  const Comm comm = lone_rank();
  const Stream stream = Stream::create(device());
  const Array step = zeros<int>(stream, 100'000);
  const Array total = zeros_like(step);
  const Graph graph = capture(stream, [&] {
    step += 1;
    total += comm.send_recv(step, 0, 0);
  });
  const auto launch_often = [&] {
    for (int round = 0; round < k_rounds; ++round) {
      graph.launch();
    }
  };
  auto other = start(launch_often);
  launch_often();
  other.get();
  CHECK(holds(total, std::vector(total.size(), k_rounds * ((2 * k_rounds) + 1))));
}

TEST_CASE_METHOD(TwoRanks, "calls made while a replay waits come before the rest of it", "[cpu]") {
  const Array x = ones<int>(stream, 100'000);
  stream.set_fusion_flags(WEFT_FUSION_AT_ONCE);
  const Graph graph = capture(stream, [&] {
    x += 1;
    x *= first.send_recv(x[{0, 1}], 1, 1);
  });
  Array meanwhile;
  launch_around(graph, [&] {
    x += 10;
    meanwhile = x + 0;
  });
  CHECK(holds(meanwhile, std::vector(x.size(), 12)));
  CHECK(holds(x, std::vector(x.size(), 24)));
}

TEST_CASE_METHOD(TwoRanks, "a replay's result is never seen half received", "[cpu]") {
  const Array x = full<int>(stream, 1, 5);
  Array all;
  const Graph graph = capture(stream, [&] { all = first.all_gather(x); });
  all.assign(0);
  launch_around(graph, [&] {
    // The first rank's own element has long arrived by then.
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    CHECK(holds<int>(all, {0, 0}, {2, 1}));
  });
  CHECK(holds<int>(all, {5, 5}, {2, 1}));
}

TEST_CASE_METHOD(TwoRanks, "ranks replay graphs on the rows of one array", "[cpu]") {
  const Array rows = ones<int>(stream, {2, 300'000});
  const auto doubling = [&](const Comm& comm) {
    const Array row = rows[comm.rank()];
    return capture(stream, [&] { comm.all_reduce_into(Reduction::sum, row, row); });
  };
  const std::array graphs{doubling(first), doubling(second)};
  for (int round = 0; round < 10; ++round) {
    auto other = start([&] { graphs[1].launch(); });
    graphs[0].launch();
    other.get();
  }
  CHECK(holds(rows, std::vector(rows.size(), 1024), rows.shape()));
}

TEST_CASE("a replay passes bools on as they are, and goes on past a bad index", "[cpu]") {
  const Comm comm = lone_rank();
  const Stream stream = Stream::create(device());
  const Array bytes = from_host<std::uint8_t>(stream, {0, 2, 255});
  const Array indices = from_host<int>(stream, {7});
  Array arrived;
  const Graph graph = capture(stream, [&] {
    static_cast<void>(take(bytes, indices));
    arrived = comm.send_recv(bytes.reinterpret<bool>(), 0, 0);
  });
  CHECK(fails([&] { graph.launch(); }, {"index 7"}, ErrorCode::out_of_range));
  CHECK(holds<std::uint8_t>(arrived.reinterpret<std::uint8_t>(), {0, 2, 255}));
  CHECK(same(comm.broadcast(bytes, 0), bytes));
}

TEST_CASE_METHOD(TwoRanks, "a replay that fails after it has sent ends the communicator", "[cpu]") {
  const Array x = ones<int>(stream, 1);
  const Graph graph = capture(stream, [&] { first.send_recv_into(x, 1, 1, x); });
  const Stream other = Stream::create(device());
  const Array seized = x.on(other);
  // On a thread of its own, since the one that captures is refused other calls.
  const auto seize = [&] {
    Capture capturing(other);
    seized += 1;
    return capturing;
  };
  std::vector<Capture> captures;
  CHECK(fails([&] { launch_around(graph, [&] { captures.push_back(start(seize).get()); }); },
              {"a capture on another stream"}));
  captures.clear();
  CHECK(fails([&] { return second.broadcast(x, 1); }, {"after it had sent"}, ErrorCode::io));
}

}  // namespace weft::test
