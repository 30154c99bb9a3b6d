// Cutting an iteration space into rows and packets: the host's side of Rows in
// kernels/cuda/elementwise/device/packets.cuh.
#pragma once

#include "kernels/cuda/elementwise/device/parameters.hpp"
#include "kernels/cuda/jit/kernel_plan.hpp"

namespace weft::impl::cuda {

struct RowRequest {
  const Operands& operands;
  const IterationSpace& space;
  const IterationSpace* more;  // other axes that rows are repeated along, or null
  int lead;                    // the operand that must lie side by side for packets to be used
  bool aligns_to_lead;         // or else each row's packets start with the row
  int most_width;
  uint64_t written = 0;  // a bit for each output that is written in packets
};

struct RowLayout {
  explicit RowLayout(const RowRequest& request);
  // With the packets of `model`, in the same order. Its space is this one with more axes joined.
  RowLayout(const RowRequest& request, const RowLayout& model);

  [[nodiscard]] int64_t packet_count() const { return space.size() / length * packets_per_row; }
  // The bytes that a thread loads for one packet of every input.
  [[nodiscard]] int packet_bytes(const Operands& operands) const;

  // With `specialises`, rows of whole packets get a kernel of their own, which is far shorter.
  void add_to(KernelSpec& spec, bool specialises = false) const;
  void add_to(ParameterList& parameters) const;

  const IterationSpace& space;
  int width = 1;
  int outer_rank = 0;
  int aligned_to = -1;
  int64_t length;
  int64_t packets_per_row;
  SmallVector<Reading, 16> readings;
  SmallVector<Reading, 4> writings;  // repeated for an output that is not written in packets

 private:
  void choose_readings(const RowRequest& request);
};

}  // namespace weft::impl::cuda
