// Many threads share arrays, streams and expressions.

#include <algorithm>
#include <array>
#include <functional>
#include <future>
#include <mutex>
#include <random>
#include <string>
#include <vector>

#include "tests/support/pool.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

constexpr int k_threads = 16;
constexpr int k_rounds = 50;

/** Runs `work(thread)` on all threads at once. Catch2's assertions belong to the main thread. */
void on_all_threads(const std::function<Outcome(int)>& work) {
  std::promise<void> start;
  const std::shared_future<void> started = start.get_future();
  std::vector<std::future<Outcome>> outcomes(k_threads);
  for (int thread = 0; thread < k_threads; ++thread) {
    outcomes[thread] = std::async(std::launch::async, [&work, started, thread] {
      started.wait();
      return work(thread);
    });
  }
  start.set_value();
  for (auto& outcome : outcomes) {
    CHECK(outcome.get());
  }
}

}  // namespace

TEST_CASE("threads share an input and an expression", "[threaded]") {
  const bool own_streams = GENERATE(false, true);
  constexpr std::int64_t k_size = 70001;
  const Array shared = upload(counting<std::int64_t>(k_size));
  const Expr scale("x*k + 1", {"x", "k"});
  const std::int64_t before = bytes_in_use();
  on_all_threads([&](int thread) {
    const Stream stream = own_streams ? Stream::create(device()) : device().default_stream();
    Outcome outcome;
    for (int round = 0; round < k_rounds && outcome; ++round) {
      const int factor = (thread * k_rounds) + round;
      const Array total = sum(scale(shared.on(stream), factor));
      outcome = holds_one(total, (factor * k_size * (k_size - 1) / 2) + k_size);
    }
    return outcome;
  });
  CHECK(bytes_in_use() == before);
}

TEST_CASE("threads that update one array lose nothing", "[threaded]") {
  const bool own_streams = GENERATE(false, true);
  constexpr std::int64_t k_size = 70001;
  const Array shared = zeros<int>(device(), k_size);
  const Array many = arange<int>(device(), 64) % 2;
  on_all_threads([&](int /*thread*/) {
    const Array x = own_streams ? shared.on(Stream::create(device())) : shared;
    for (int round = 0; round < k_rounds; ++round) {
      x += 1;
      // These two go through a temporary.
      add_into(x[{4, k_size}], 1, x[{4, k_size}][Slice::every(-1)]);
      scatter_into(Scatter::add, 1, {many}, x[{0, 4, 2}]);
    }
    return Outcome();
  });
  constexpr int k_all = k_threads * k_rounds;
  CHECK(holds<int>(shared[{0, 4}], {33 * k_all, k_all, 33 * k_all, k_all}));
  CHECK(holds(shared[{4, k_size}], std::vector<int>(k_size - 4, 2 * k_all)));
}

TEST_CASE("threads that launch long graphs on one array take turns", "[threaded]") {
  constexpr int k_steps = 100;
  const Array shared = zeros<int>(device(), 5000);
  std::vector<Graph> graphs(k_threads);
  for (Graph& graph : graphs) {
    const Array x = shared.on(Stream::create(device()));
    graph = capture(x.stream(), [&] {
      for (int step = 0; step < k_steps; ++step) {
        x.assign(x + 1);
      }
    });
  }
  on_all_threads([&](int thread) {
    graphs[thread].launch();
    shared += 1;
    return Outcome();
  });
  CHECK(holds(shared, std::vector<int>(shared.size(), k_threads * (k_steps + 1))));
}

TEST_CASE("threads that wrap one buffer take turns at it", "[threaded][cpu]") {
  std::vector<int> buffer(70001);
  on_all_threads([&](int /*thread*/) {
    const Array x = wrap(device(), buffer.data(), buffer.size());
    for (int round = 0; round < k_rounds; ++round) {
      x += 1;
    }
    return Outcome();
  });
  CHECK(buffer == std::vector<int>(buffer.size(), k_threads * k_rounds));
}

TEST_CASE("ranks that are threads fill their own columns of one array", "[threaded][cpu]") {
  const Array table = zeros<int>(device(), {2, k_threads});
  const Comm::Id id = Comm::unique_id(device());
  on_all_threads([&](int rank) {
    const Comm comm(device(), id, k_threads, rank, 60);
    const Array own = table.index(1, rank);
    own.assign(rank);
    comm.all_reduce_into(Reduction::sum, own, own);
    return Outcome();
  });
  CHECK(
      holds(table, std::vector<int>(table.size(), k_threads * (k_threads - 1) / 2), table.shape()));
}

TEST_CASE("threads write their own rows of one array", "[threaded]") {
  const Array table = zeros<int>(device(), {k_threads, 1000});
  on_all_threads([&](int thread) {
    const Array row = table[thread].on(Stream::create(device()));
    for (int round = 0; round < k_rounds; ++round) {
      row += thread;
    }
    return holds(row, std::vector<int>(1000, thread * k_rounds));
  });
  CHECK(holds(table, tabulate<int>(table.size(), [](auto i) { return i / 1000 * k_rounds; }),
              table.shape()));
}

TEST_CASE("threads release the last references in any order", "[threaded]") {
  const std::int64_t before = bytes_in_use();
  std::vector<std::vector<Array>> views(k_threads);
  for (int round = 0; round < 200; ++round) {
    const Array parent = full<int>(Stream::create(device()), k_threads, round);
    for (int thread = 0; thread < k_threads; ++thread) {
      views[thread].push_back(round % 2 == 0 ? parent : parent[Slice::from(thread)]);
    }
  }
  on_all_threads([&](int thread) {
    Outcome outcome = holds_one(views[thread][thread][0], thread);
    views[thread].clear();
    return outcome;
  });
  CHECK(bytes_in_use() == before);
}

TEST_CASE("threads copy large buffers to and from the host at once", "[large][threaded]") {
  on_all_threads([](int thread) {
    const auto values = noise<int>((3 * k_mebibyte) + thread, thread);
    return holds(from_host(Stream::create(device()), values), values);
  });
}

TEST_CASE("threads pass arrays around, on shared streams, and drop them anywhere", "[threaded]") {
  constexpr std::int64_t k_size = 1000;
  const std::int64_t before = bytes_in_use();
  {
    std::vector<Stream> streams(3);
    std::generate(streams.begin(), streams.end(), [] { return Stream::create(device()); });
    // Each holds 0 to k_size - 1, in some order, and is never written once it is here.
    std::vector<Array> board(8, upload(counting<int>(k_size)));
    std::mutex board_mutex;
    const Expr mirror("999 - x", {"x"});
    on_all_threads([&](int thread) {
      std::minstd_rand choose(thread + 1);
      Outcome outcome;
      for (int round = 0; round < k_rounds && outcome; ++round) {
        std::unique_lock lock(board_mutex);
        const Array x = board[choose() % board.size()].on(streams[choose() % streams.size()]);
        lock.unlock();

        const std::array<std::function<Array()>, 5> shuffles{
            [&] { return mirror(x); }, [&] { return sort(x); }, [&] { return take(x, x); },
            [&] { return roll(x, round); }, [&] { return x.on(Stream::create(device())).copy(); }};
        Array next = shuffles[choose() % shuffles.size()]();
        outcome = round % 4 == 0 ? holds(sort(next), counting<int>(k_size)) : outcome;

        lock.lock();
        std::swap(next, board[choose() % board.size()]);
        lock.unlock();
      }
      return outcome;
    });
  }
  CHECK(bytes_in_use() == before);
}

TEST_CASE("threads compile the same kernel and different ones at once", "[nvrtc][threaded]") {
  on_all_threads([](int thread) {
    CompileOptions options;
    options.architecture = on_gpu() ? 0 : 90;
    const std::string name = "kernel" + std::to_string(thread % 4);
    const Module module = Module::compile(device(), "__global__ void " + name + "() {}", options);
    static_cast<void>(module.kernel(name));
    const Expr formula("x * " + std::to_string(1000 + (thread % 4)), {"x"});
    return holds<int>(formula(upload<int>({1, 0})), {1000 + (thread % 4), 0});
  });
}

TEST_CASE("each thread gets its own error") {
  const Array x = zeros<int>(device(), 2);
  on_all_threads([&](int thread) {
    Outcome outcome;
    for (int round = 0; round < k_rounds && outcome; ++round) {
      const int position = (1000 * (thread + 1)) + round;
      outcome =
          fails([&] { return x[position]; }, {std::to_string(position)}, ErrorCode::out_of_range);
    }
    return outcome;
  });
}

}  // namespace weft::test
