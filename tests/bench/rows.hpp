// The list of host costs. A source file adds its own with one object:
//
//   const AddRows k_rows = {{"launch a kernel", Group::costs, Needs::gpu, measure_launch}};
//
// A row checks its result (check.hpp), then times it (timing.hpp) and prints a line
// (report.hpp).
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

namespace weft::bench {

enum class Group : std::uint8_t {
  costs,
  child,  // Runs in a process of its own, started by another row with `--child NAME`.
};

enum class Needs : std::uint8_t { any_device, gpu };

struct Row {
  std::string name;
  Group group;
  Needs needs;
  std::function<void(const std::string& name)> run;
};

inline std::vector<Row>& all_rows() {
  static std::vector<Row> rows;
  return rows;
}

struct AddRows {
  AddRows(std::initializer_list<Row> rows) { all_rows().insert(all_rows().end(), rows); }
};

}  // namespace weft::bench
