#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>
#include <vector>

#include "tests/bench/machine.hpp"
#include "tests/bench/report.hpp"
#include "tests/bench/rows.hpp"

namespace weft::bench {
namespace {

constexpr const char* k_usage = R"(usage: weft-bench [--list] [--json] [--size=N] [FILTER...]
Checks and times the host's costs on the default device, which WEFT_DEVICE chooses.
./run bench runs this, and measures everything else.
  FILTER    keeps the rows whose names contain it
  --size=N  the transfers move 2^N float32, and first calls take at most as many;
            N is even, from 12 to 32
  --json    prints a JSON object for each cost
  --list    prints the names of this device's rows, and runs none
It fails if a result is wrong, and not if a target is missed.
)";

struct Request {
  Group group = Group::costs;
  std::vector<std::string> filters;
  bool list = false;

  bool wants(const Row& row) const {
    const auto matches = [&](const std::string& filter) {
      return row.name.find(filter) != std::string::npos;
    };
    return row.group == group && (filters.empty() || std::ranges::any_of(filters, matches));
  }
};

void parse_size(const std::string& text) {
  for (int power = 12; power <= 32; power += 2) {
    if (text == std::to_string(power)) {
      set_large_size(std::int64_t{1} << power);
      return;
    }
  }
  throw std::runtime_error("--size needs an even number from 12 to 32, not '" + text + "'");
}

Request parse(const std::vector<std::string>& arguments) {
  Request request;
  for (const std::string& argument : arguments) {
    if (argument == "--json") {
      report_as_json();
    } else if (argument == "--child") {
      request.group = Group::child;
    } else if (argument == "--list") {
      request.list = true;
    } else if (argument.starts_with("--size=")) {
      parse_size(argument.substr(argument.find('=') + 1));
    } else if (argument.starts_with("--")) {
      throw std::runtime_error("unknown option " + argument + "; see --help");
    } else {
      request.filters.push_back(argument);
    }
  }
  return request;
}

bool can_run(const Row& row) {
  return row.needs == Needs::any_device || on_gpu();
}

int run_rows(const std::vector<Row>& rows) {
  int failed = 0;
  for (const Row& row : rows) {
    if (!can_run(row)) {
      std::fprintf(stderr, "%-40s skipped: needs a GPU\n", row.name.c_str());
      continue;
    }
    try {
      row.run(row.name);
    } catch (const std::exception& error) {
      report_failure(row.name, error.what());
      ++failed;
    }
  }
  return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int run(const std::vector<std::string>& arguments) {
  if (std::ranges::count(arguments, "--help") > 0) {
    std::fputs(k_usage, stdout);
    return EXIT_SUCCESS;
  }
  const Request request = parse(arguments);

  std::vector<Row> rows = all_rows();
  std::erase_if(rows, [&](const Row& row) { return !request.wants(row); });
  if (rows.empty()) {
    throw std::runtime_error("no row has such a name; see --list");
  }
  if (request.group == Group::child) {
    rows.front().run(rows.front().name);
    return EXIT_SUCCESS;
  }
  if (request.list) {
    for (const Row& row : rows) {
      if (can_run(row)) {
        std::puts(row.name.c_str());
      }
    }
    return EXIT_SUCCESS;
  }
  return run_rows(rows);
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) {
  try {
    return weft::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weft-bench: %s\n", error.what());
    return EXIT_FAILURE;
  }
}
