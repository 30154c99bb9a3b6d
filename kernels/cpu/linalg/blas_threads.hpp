#pragma once

#include <atomic>

#include "kernels/cpu/linalg/blas_gate.hpp"
#include "kernels/support/shared_library.hpp"

namespace weft::impl::cpu {

// The threads of OpenBLAS, which is built with its own, with OpenMP's or with none. The host may
// use the same ones, and may have started them in any floating-point mode.
class BlasThreads {
 public:
  // `is_shared` says that the process had loaded the library before Weft did.
  BlasThreads(const SharedLibrary& library, std::string_view configuration, bool is_shared);

  // How many threads may be in the library at once.
  [[nodiscard]] int most_callers() const { return most_callers_; }

  // While one exists, this thread may call the library, whose threads are in the standard mode.
  class Use {
   public:
    // Small products are not worth waking OpenMP's threads for.
    Use(const BlasThreads& threads, bool is_large);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();

   private:
    const BlasThreads& threads_;
    BlasPass pass_;
    int callers_team_size_ = 0;
    int team_size_ = 0;
  };

 private:
  void standardize_own_threads() const;

  int most_callers_ = 1;
  int most_threads_;

  // Null unless the threads are its own.
  int (*run_on_own_threads_)(int count, void (*work)(void*), void* argument, int step) = nullptr;
  int (*own_thread_count_)() = nullptr;
  // A fork ends them, and anyone may restart them.
  mutable std::atomic<int> standardized_at_fork_{-1};

  // Null unless they are OpenMP's.
  void (*run_on_team_)(void (*work)(void*), void* argument, unsigned size,
                       unsigned flags) = nullptr;
  int (*get_team_size_)() = nullptr;
  void (*set_team_size_)(int) = nullptr;
};

}  // namespace weft::impl::cpu
