// A communicator's refusals, and what happens when a rank does not play its part.

#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <future>
#include <span>

#include "tests/support/allocations.hpp"
#include "tests/support/ranks.hpp"
#include "tests/support/test.hpp"

namespace weft::test {
namespace {

// It must leave time to join, which takes NCCL a while.
double short_timeout() {
  return on_gpu() ? 5 : 1;
}

void expect_refusals(const Comm& comm) {
  const Array x = upload<float>({1, 2, 3});
  const Array pair = zeros<float>(device(), 2);
  const auto refuses = [](const std::function<void()>& call, const Words& words) {
    expect(fails(call, words), words.front());
  };
  refuses([&] { return comm.broadcast(x, 2); }, {"root is 2", "0 to 1"});
  refuses([&] { return comm.broadcast(scalar(1), 0); }, {"x is a scalar"});
  refuses([&] { return comm.send_recv(x, -2, 1); }, {"to is -2"});
  refuses([&] { return comm.send_recv(x, 1, 2); }, {"from is 2"});
  refuses([&] { comm.send(x, 0); }, {"wait for itself"});
  refuses([&] { comm.send_recv_into(x, 0, 0, pair); }, {"sends to itself", "(2,)"});
  refuses([&] { comm.send_recv_into(x, 1, 1, Array()); }, {"into is NULL"});
  refuses([&] { comm.all_gather_into(x, x); }, {"into has shape (3,)", "(2, 3)"});
  refuses([&] { comm.broadcast_into(x, 0, x.cast<int>()); }, {"same_kind"});
  refuses([&] { comm.all_reduce_into(Reduction::sum, x, x[0].broadcast_to(3)); }, {"read-only"});
  refuses([&] { return comm.all_reduce(Reduction{99}, x); }, {"reduction is 99"});
  refuses([&] { return comm.all_reduce(Reduction::max, x, ReduceOptions().correction(1)); },
          {"correction"});
  refuses([&] { return comm.all_to_all(x); }, {"does not divide among 2"});
  refuses([&] { return comm.all_to_all(x[0]); }, {"no axes"});
  refuses([&] { return comm.all_to_all(x, {{3, 3}}); }, {"count is 1"});
  refuses([&] { return comm.all_to_all(x, {{1, 1}, {1, 1}}); }, {"send_counts add up to 2"});
  refuses([&] { return comm.all_to_all(x, {{1, 1}, {2, -1}}); }, {"receive_counts[1] is -1"});
  refuses([&] { return comm.all_to_all(x, {{1, 1}, {2, INT64_MAX}}); }, {"2^63"});
  refuses([&] { return comm.all_to_all(x, {{1, 2}, {2, 1}}); }, {"must be equal"});
  if (on_gpu()) {
    refuses([&] { return comm.all_gather(x.copy_to(Device::cpu())); }, {"x is on cpu"});
    refuses([&] { comm.synchronize(Device::cpu()); }, {"stream is on cpu"});
  }
  expect(fails([&] { return comm.all_to_all(x, {{1, 1}, {2, 1LL << 50}}); }, {"memory"},
               ErrorCode::out_of_memory));
}

void refusals_send_nothing(Rank& rank) {
  const Comm comm = rank.connect();
  if (rank.number == 0) {
    expect_refusals(comm);
  }
  expect(holds<int>(comm.all_gather(upload<int>({rank.number + 5}, {})), {5, 6}));
}

void expect_failure(const Comm& comm, const Words& words) {
  const Array x = upload<int>({1});
  const auto gather = [&] {
    const Array all = comm.all_gather(x);
    comm.synchronize(device());
  };
  expect(fails(gather, words, ErrorCode::io));
  expect(fails([&] { return comm.broadcast(x, 0); }, words, ErrorCode::io), "the next call");
  expect(holds<int>(x + 1, {2}), "the device");
}

void silent_peer_times_out(Rank& rank, bool has_spoken) {
  const Comm comm = rank.connect(short_timeout());
  if (has_spoken) {
    expect(holds<int>(comm.all_gather(upload<int>({4}, {})), {4, 4}));
  }
  if (rank.number == 0) {
    expect_failure(comm, {"communicator has failed", "timeout"});
  }
  rank.meet();
}

void lost_peer_is_noticed(Rank& rank) {
  const Comm comm = rank.connect();
  expect(holds<int>(comm.all_gather(upload<int>({4}, {})), {4, 4}));
  rank.meet();
  if (rank.number == 0) {
    expect_failure(comm, {"communicator has failed", on_gpu() ? "NCCL" : "rank 1 released it"});
  } else if (on_gpu()) {
    std::_Exit(expectation_status());
  }
}

void graph_outlives_communicator(Rank& rank) {
  const Comm comm = rank.connect(short_timeout());
  const Stream stream = Stream::create(device());
  const Array x = full<int>(stream, {}, 4);
  expect(holds<int>(comm.all_gather(x), {4, 4}));
  const Graph graph = capture(stream, [&] { return comm.all_gather(x); });
  if (rank.number == 0) {
    expect_failure(comm, {"communicator has failed", "timeout"});
    expect(fails([&] { graph.launch(); }, {"communicator has failed"}, ErrorCode::io), "the graph");
  }
  rank.meet();
}

// Rank 0 runs out of memory after so many allocations, and makes the call again if it may. Returns
// whether it did run out.
bool gathers_in_step(Rank& rank, std::uint64_t successes) {
  // So many axes take memory at each step, and the gaps in `into` add a last one.
  std::vector<int> shape(10, 1);
  const Array x = full<int>(device(), shape, 1);
  shape.insert(shape.begin(), 4);
  const Array into = zeros<int>(device(), shape)[Slice::every(2)];
  const Comm comm = rank.connect(short_timeout());
  WeftError* error = nullptr;
  {
    const HeapShortage shortage(rank.number == 0 ? successes : INT32_MAX);
    error = WeftComm_AllGatherInto(comm.get(), x.get(), into.get());
  }
  const bool has_failed = error != nullptr;
  WeftError_Release(error);
  try {
    if (has_failed) {
      comm.all_gather_into(x, into);
    }
    expect(holds<int>(comm.all_gather(x + 1).reshape(2), {2, 2}), std::to_string(successes));
  } catch (const Error& ended) {
    expect(that(ended.code() == ErrorCode::io), ended.what());
  }
  rank.meet();
  return has_failed;
}

// The same for joining. An id serves once, so a rank must not fail after the others have met it.
bool joins_in_step(Rank& rank, std::uint64_t successes) {
  const Comm::Id id = rank.share_id();
  const WeftDevice* own = device().get();
  WeftComm* made = nullptr;
  WeftError* error = nullptr;
  {
    const HeapShortage shortage(rank.number == 0 ? successes : INT32_MAX);
    error = WeftComm_Create(own, id.data(), id.size(), rank.size, rank.number, nullptr, &made);
  }
  const bool has_failed = error != nullptr;
  WeftError_Release(error);
  const Comm comm = has_failed ? Comm(device(), id, rank.size, rank.number, 10) : Comm::adopt(made);
  expect(holds<int>(comm.all_gather(upload<int>({4}, {})), {4, 4}), std::to_string(successes));
  rank.meet();
  return has_failed;
}

template <bool (*RunsOut)(Rank&, std::uint64_t)>
void with_each_shortage(Rank& rank) {
  const Comm judge = rank.connect();
  for (std::uint64_t successes = 0;; ++successes) {
    const Array has_failed = upload<bool>({RunsOut(rank, successes)});
    if (!judge.broadcast(has_failed, 0).item<bool>()) {
      expect(that(successes > 0));
      return;
    }
  }
}

void unequal_calls_are_noticed(Rank& rank) {
  const Comm comm = rank.connect();
  const Array x = zeros<int>(device(), 1 + rank.number);
  expect(
      fails([&] { return comm.all_gather(x); }, {"bytes where rank", "must match"}, ErrorCode::io));
}

template <void (*Body)(Rank&)>
int ranks_of(const Arguments& arguments) {
  return run_ranks(arguments, Body);
}

void silent_from_the_start(Rank& rank) {
  silent_peer_times_out(rank, false);
}

void silent_later(Rank& rank) {
  silent_peer_times_out(rank, true);
}

void waits_alone(Rank& /*rank*/) {
  const Comm::Id id = Comm::unique_id(device());
  expect(fails([&] { return Comm(device(), id, 2, 0, 0.5); }, {"timeout of 0.5 s", "to join"},
               ErrorCode::io));
}

void forks(Rank& rank) {
  Comm comm = rank.connect();
  const Array x = upload<int>({3});
  const pid_t child = fork();
  if (child == 0) {
    const ErrorCode code = on_gpu() ? ErrorCode::no_device : ErrorCode::io;
    expect(fails([&] { return comm.broadcast(x, 0); }, {"forked"}, code));
    comm.reset();
    std::_Exit(expectation_status());
  }
  int status = -1;
  waitpid(child, &status, 0);
  expect(that(status == 0));
  expect(holds<int>(comm.broadcast(x, 0), {3}));
}

const ChildProgram k_fork("comm-fork", ranks_of<forks>);
const ChildProgram k_refusals("comm-refusals", ranks_of<refusals_send_nothing>);
const ChildProgram k_silent("comm-silent", ranks_of<silent_from_the_start>);
const ChildProgram k_silent_later("comm-silent-later", ranks_of<silent_later>);
const ChildProgram k_lost("comm-lost", ranks_of<lost_peer_is_noticed>);
const ChildProgram k_graph("comm-graph", ranks_of<graph_outlives_communicator>);
const ChildProgram k_shortages("comm-shortages", ranks_of<with_each_shortage<gathers_in_step>>);
const ChildProgram k_rejoin("comm-rejoin", ranks_of<with_each_shortage<joins_in_step>>);
const ChildProgram k_unequal("comm-unequal", ranks_of<unequal_calls_are_noticed>);
const ChildProgram k_alone("comm-alone", ranks_of<waits_alone>);

const ChildProgram k_print_id("comm-print-id", [](const Arguments&) {
  const Comm::Id id = Comm::unique_id(device());
  std::cout.write(reinterpret_cast<const char*>(id.data()), id.size());
  return 0;
});

}  // namespace

TEST_CASE("joining is refused at once if it cannot succeed", "[comm]") {
  keep_nccl_on_loopback();
  Comm::Id id = Comm::unique_id(device());
  CHECK(fails([&] { return Comm(device(), id, 0, 0); }, {"WeftComm_Create", "size is 0"}));
  CHECK(fails([&] { return Comm(device(), id, 2, 2); }, {"rank is 2", "0 to 1"}));
  CHECK(fails([&] { return Comm(device(), id, 2, -1); }, {"rank is -1"}));
  CHECK(fails([&] { return Comm(device(), id, 2, 0, NAN); }, {"timeout_seconds is nan"}));
  CHECK(fails([&] { return Comm(device(), {}, 2, 0); }, {"never set"}));
  if (on_gpu()) {
    CHECK(fails([&] { return Comm(Device::cpu(), id, 2, 0); }, {"another kind of device"}));
  }
  WeftComm* comm = nullptr;
  CHECK(fails(WeftComm_Create(device().get(), id.data(), 128, 2, 0, nullptr, &comm),
              {"nbytes is 128", "256"}));
  CHECK(fails(WeftComm_GetUniqueId(device().get(), id.data(), 255), {"capacity is 255"}));
  CHECK(fails(WeftComm_GetUniqueId(device().get(), nullptr, 256), {"id is NULL"}));
  id[9] ^= std::byte{1};
  CHECK(fails([&] { return Comm(device(), id, 2, 0); }, {"damaged"}));

  CHECK(fails([] { return Comm().all_gather(upload<int>({1})); }, {"comm is NULL", "WeftComm"}));
  CHECK(Comm().size() == 0);
}

TEST_CASE("a refused call sends nothing", "[comm][process]") {
  CHECK(on_ranks("comm-refusals", 2));
}

TEST_CASE("a rank that never joins is given up", "[comm][process]") {
  CHECK(on_ranks("comm-alone", 1));
}

TEST_CASE("a rank that never calls is given up", "[comm][process]") {
  CHECK(on_ranks("comm-silent", 2));
}

TEST_CASE("a rank that stops calling is given up", "[comm][process]") {
  CHECK(on_ranks("comm-silent-later", 2));
}

TEST_CASE("a rank that is gone is noticed without a timeout", "[comm][process]") {
  CHECK(on_ranks("comm-lost", 2));
}

TEST_CASE("a graph is refused once its communicator has failed", "[comm][process]") {
  CHECK(on_ranks("comm-graph", 2));
}

TEST_CASE("a call that runs out of memory has sent nothing, or ends the communicator",
          "[cpu][process][heap]") {
  CHECK(on_ranks("comm-shortages", 2));
}

TEST_CASE("a rank that runs out of memory in joining can try the same id again",
          "[cpu][process][heap]") {
  CHECK(on_ranks("comm-rejoin", 2));
}

TEST_CASE("a forked child cannot use a communicator, or harm it", "[comm][process]") {
  CHECK(on_ranks("comm-fork", 1));
}

TEST_CASE("CPU ranks must differ, and agree on the size", "[cpu]") {
  for (const int size : {2, 3}) {
    // Whichever comes second is refused, and the first then waits in vain.
    const Comm::Id id = Comm::unique_id(device());
    const auto refusal = [&](int own_size) {
      const auto join = [&] { return Comm(device(), id, own_size, 0, short_timeout()); };
      return fails(join, {size == 2 ? "joined already" : "must agree"});
    };
    std::future<Outcome> other = std::async(std::launch::async, refusal, size);
    const Outcome own = refusal(2);
    CHECK(static_cast<bool>(own) != static_cast<bool>(other.get()));
  }
}

TEST_CASE("CPU ranks notice calls that do not match", "[cpu][process]") {
  CHECK(on_ranks("comm-unequal", 2));
}

TEST_CASE("CPU ranks are of one process", "[cpu][process]") {
  const std::string printed = run_child("comm-print-id").output;
  Comm::Id id{};
  REQUIRE(printed.size() == id.size());
  std::ranges::copy(std::as_bytes(std::span(printed)), id.begin());
  CHECK(fails([&] { return Comm(device(), id, 2, 1); }, {"another process", "MPI"},
              ErrorCode::unsupported));
}

}  // namespace weft::test
