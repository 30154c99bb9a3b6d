// The lines that the benchmark prints.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weft::bench {

struct Timing {
  std::string name;
  double seconds;
};

struct ArrayResult {
  double seconds;
  double limit;   // In T: the bytes that must move, over those of the copy.
  double target;  // In T, or 0 for none.
  std::uint64_t scratch;
  std::vector<Timing> peers;
};

void report_array(const std::string& name, const ArrayResult& result);

// A host cost and its target in seconds, beside its floor and any peers.
void report_cost(const std::string& name, double seconds, double target,
                 const std::vector<Timing>& beside = {});

// How many targets were met and missed, if any applied.
void report_totals();

}  // namespace weft::bench
