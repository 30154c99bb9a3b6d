// The tuned numbers of compiling and loading generated kernels.
#pragma once

namespace weft::impl::cuda::jit_tuning {

// Each takes about 54 KiB. Only a program that keeps making new formulas comes near so many.
constexpr int k_most_loaded_kernels = 2048;

// A chain seldom needs more new kernels at once, and each compile takes tens of MiB.
constexpr int k_most_compile_threads = 8;
// With a single core, this leaves a caller that is not waiting nine tenths of it.
constexpr int k_niceness_on_one_core = 10;
// Some seconds of work for all the threads. An older job is for a part of the program long past.
constexpr int k_most_queued_jobs = 64;
// A few MiB. A result that is dropped is still on disk.
constexpr int k_most_finished_jobs = 128;

}  // namespace weft::impl::cuda::jit_tuning
