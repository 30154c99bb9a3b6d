// The planner: from steps in the order of their calls, to the few kernels that do the same. It
// knows no device and touches no memory.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "capi/fusion/planner/step.hpp"
#include "kernels/common/backend.hpp"

namespace weft::impl::fusion {

inline constexpr int k_most_steps = 512;
inline constexpr int k_most_buffers = 1024;
// The widest access. Whatever is not yet allocated will be aligned to it.
inline constexpr int k_buffer_alignment = 16;

using Steps = std::span<const std::unique_ptr<Step>>;

// What is to become of a buffer that steps write.
enum class Wish : uint8_t {
  none,     // nobody holds it
  pending,  // it stays pending if it can
  compact,  // likewise if it is larger than what it is computed from, and else it is stored
  stored,
};

struct Buffer {
  uint64_t nbytes = 0;
  Wish wish = Wish::none;
  bool is_allocated = false;
  bool is_overwritten = false;  // afterwards, so that nothing that stays pending may read it
  uint8_t misalignment = 0;     // of its address
};

// Why a value is in memory, and so why a kernel ends with it.
enum class Reason : uint8_t { wanted, viewed, reduced, reused, overwritten, too_long, transposed };

struct Kernel {
  // A node that takes its parameter from a node of a step.
  struct Parameter {
    int node;
    int step;
    int step_node;
  };

  Step work;
  std::vector<Parameter> parameters;
  std::vector<int> steps;  // all that it computes, ascending
  Reason reason = Reason::wanted;
};

// It holds for any steps that differ from those planned only in their parameters.
struct Plan {
  std::vector<Kernel> kernels;  // in the order to run
  std::vector<int> kept;        // the steps that stay pending
  double saving = 0;            // over one kernel a step, as Costs counts
};

// If only some of the kernels run, the steps of the others and the kept ones are a true account of
// the work that is left. `memory` is the bytes that the device has.
Plan make_plan(Steps steps, std::span<const Buffer> buffers, const Costs& costs, uint64_t memory);

}  // namespace weft::impl::fusion
