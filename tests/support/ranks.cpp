#include "tests/support/ranks.hpp"

#include <cstdlib>
#include <fstream>
#include <future>
#include <list>
#include <thread>

#include "tests/support/environment.hpp"

namespace weft::test {

Rank::Rank(int own_number, int rank_count, std::filesystem::path folder)
    : number(own_number), size(rank_count), folder_(std::move(folder)) {}

void Rank::meet() {
  const std::string meeting = std::to_string(++meetings_) + "-";
  std::ofstream(folder_ / (meeting + std::to_string(number))).close();
  for (int other = 0; other < size; ++other) {
    while (!std::filesystem::exists(folder_ / (meeting + std::to_string(other)))) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
}

Comm::Id Rank::share_id() {
  const std::filesystem::path file = folder_ / ("id-" + std::to_string(meetings_));
  const Device& own = device();
  Comm::Id id{};
  auto* const bytes = reinterpret_cast<char*>(id.data());
  if (number == 0) {
    id = Comm::unique_id(own);
    std::ofstream(file, std::ios::binary).write(bytes, id.size());
  }
  meet();
  std::ifstream(file, std::ios::binary).read(bytes, id.size());
  return id;
}

Comm Rank::connect(double timeout_seconds) {
  return {device(), share_id(), size, number, timeout_seconds};
}

int run_ranks(const Arguments& arguments, void (*body)(Rank&)) {
  const int size = std::stoi(arguments.at(1));
  const auto run = [&](int number) {
    Rank rank(number, size, arguments[0]);
    try {
      body(rank);
    } catch (const std::exception& error) {
      std::cerr << "rank " + std::to_string(number) + ": " + error.what() + "\n";
      std::_Exit(EXIT_FAILURE);
    }
  };
  if (arguments.size() > 2) {
    run(std::stoi(arguments[2]));
  } else {
    std::list<std::jthread> threads;
    for (int number = 0; number < size; ++number) {
      threads.emplace_back(run, number);
    }
  }
  return expectation_status();
}

Outcome on_ranks(const std::string& program, int size) {
  keep_nccl_on_loopback();
  const TempFolder folder;
  const int gpus = Device::count() - 1;
  std::list<std::future<Finished>> processes;
  for (int number = 0; number < (on_gpu() ? size : 1); ++number) {
    Arguments arguments{folder.path(), std::to_string(size)};
    Variables variables;
    if (on_gpu()) {
      arguments.push_back(std::to_string(number));
      variables["WEFT_DEVICE"] = "cuda:" + std::to_string(number % gpus);
      if (size > gpus) {
        // NCCL lets ranks share a GPU only if it takes them to be on different machines.
        variables["NCCL_HOSTID"] = "rank-" + std::to_string(number);
      }
    }
    processes.push_back(std::async(std::launch::async, run_child, program, variables, arguments));
  }
  Outcome outcome;
  for (std::future<Finished>& process : processes) {
    const Finished finished = process.get();
    if (finished.status != 0 || !finished.output.empty()) {
      outcome.problem += "status " + std::to_string(finished.status) + "\n" + finished.output;
    }
  }
  return outcome;
}

void keep_nccl_on_loopback() {
  setenv("NCCL_SOCKET_IFNAME", "lo", 1);
  setenv("NCCL_NET", "Socket", 1);
  setenv("NCCL_IB_DISABLE", "1", 1);
  setenv("NCCL_RAS_ENABLE", "0", 1);
  unsetenv("NCCL_COMM_ID");
  unsetenv("NCCL_DEBUG");
}

}  // namespace weft::test
