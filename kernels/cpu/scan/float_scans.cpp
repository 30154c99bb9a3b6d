// The loops of scans that round, compiled for several instruction sets. All give the same bits.

#include "kernels/cpu/engine/highway_targets.hpp"
#include "kernels/cpu/scan/scan_functions.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/scan/float_scans.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "kernels/cpu/scan/recurrence_loops.hpp"
#include "kernels/cpu/scan/running_loops.hpp"

HWY_BEFORE_NAMESPACE();
namespace weft::impl::cpu::HWY_NAMESPACE {
namespace {

template <class T>
ScanFunctions functions_for(const ScanTask& task) {
  if (task.kind == ScanKind::linear) {
    return RecurrenceLoops<T>::functions();
  }
  return task.fold == Fold::sum ? RunningLoops<scalar::RunningSum<T>, T>::functions()
                                : RunningLoops<scalar::RunningProduct<T>, T>::functions();
}

ScanFunctions float_scan_of_target(const ScanTask& task) {
  return task.program.result_dtype() == DType::float32 ? functions_for<float>(task)
                                                       : functions_for<double>(task);
}

}  // namespace
}  // namespace weft::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::impl::cpu {

HWY_EXPORT(float_scan_of_target);

ScanFunctions find_float_scan_functions(const ScanTask& task) {
  return HWY_DYNAMIC_DISPATCH(float_scan_of_target)(task);
}

}  // namespace weft::impl::cpu
#endif
