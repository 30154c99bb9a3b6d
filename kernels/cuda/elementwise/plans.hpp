// The parts that plans of elementwise tasks and of adjacent differences are made of.
#pragma once

#include <optional>

#include "kernels/cuda/elementwise/row_layout.hpp"

namespace weft::impl::cuda {

KernelPlan plan_elementwise(const ElementwiseTask& task);

// A plan that has the task's Operands so far.
KernelPlan start_plan(const KernelTemplate& kernel, const ElementwiseTask& task);

// Rows of packets that are aligned to the first output.
RowLayout packet_layout(const ElementwiseTask& task);

// Adds the rest of an Elementwise to a started plan. With `unroll`, a block takes that many
// consecutive packets for each thread. Returns the number of blocks.
int64_t add_packets(KernelPlan& plan, const ElementwiseTask& task, const RowLayout& layout,
                    std::optional<int> unroll = {});

// Nothing if no input lies across the output.
std::optional<int> turned_axis(const ElementwiseTask& task);
KernelPlan plan_transposing(const ElementwiseTask& task, int row_axis);

// One for each operand, or none if no operands are the fields of records.
SmallVector<Window, 16> find_records(const ElementwiseTask& task);
KernelPlan plan_records(const ElementwiseTask& task, const SmallVector<Window, 16>& windows);

}  // namespace weft::impl::cuda
