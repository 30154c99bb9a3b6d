// The work that a backend is given: checked, not empty, and free of handles. A task's output
// overlaps an input only by being exactly the same elements.
#pragma once

#include <variant>

namespace weft::impl {

// A backend takes each by an execute() in its family's folder. Only a GPU takes a LaunchTask.
using Task = std::variant<const struct ElementwiseTask*,      //
                          const struct ReduceTask*,           //
                          const struct RollingTask*,          //
                          const struct AdjacentTask*,         //
                          const struct ScanTask*,             //
                          const struct RunsTask*,             //
                          const struct SortTask*,             //
                          const struct QuantileTask*,         //
                          const struct RollingQuantileTask*,  //
                          const struct CheckTask*,            //
                          const struct GatherTask*,           //
                          const struct ScatterTask*,          //
                          const struct CountTask*,            //
                          const struct CompactTask*,          //
                          const struct RunPositionsTask*,     //
                          const struct JoinTask*,             //
                          const struct HistogramTask*,        //
                          const struct SearchTask*,           //
                          const struct HashTask*,             //
                          const struct FftTask*,              //
                          const struct ConvolveTask*,         //
                          const struct FilterTask*,           //
                          const struct InterpolateTask*,      //
                          const struct MatMulTask*,           //
                          const struct SmallMatrixTask*,      //
                          const struct LapackTask*,           //
                          const struct RandomTask*,           //
                          const struct CommTask*,             //
                          const struct LaunchTask*>;

}  // namespace weft::impl
