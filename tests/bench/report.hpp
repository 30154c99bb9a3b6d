// The lines that the program prints: for people, or as JSON for weftbench/host.py.
#pragma once

#include <string>
#include <vector>

namespace weft::bench {

struct Timing {
  std::string name;
  double seconds;
};

void report_as_json();

// A host cost and its target in seconds, beside its floor and any peers.
void report_cost(const std::string& name, double seconds, double target,
                 const std::vector<Timing>& beside = {});

void report_failure(const std::string& name, const std::string& reason);

}  // namespace weft::bench
