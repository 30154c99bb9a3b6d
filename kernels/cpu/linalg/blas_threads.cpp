#include "kernels/cpu/linalg/blas_threads.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <latch>
#include <limits>
#include <mutex>
#include <thread>

#include "kernels/support/cores.hpp"
#include "kernels/support/float_mode.hpp"
#include "kernels/support/process.hpp"

namespace weft::impl::cpu {
namespace {

// What openblas_get_parallel() returns.
constexpr int k_own_threads = 1;
constexpr int k_openmp = 2;

// It has buffers for twice MAX_THREADS, and its own threads take half. A build without threads has
// no locks either, and two callers may then be given one buffer.
int most_callers_of(std::string_view configuration) {
  constexpr std::string_view k_key = "MAX_THREADS=";
  int most = 1;
  if (const size_t at = configuration.find(k_key); at != std::string_view::npos) {
    const std::string_view number = configuration.substr(at + k_key.size());
    std::from_chars(number.data(), number.data() + number.size(), most);
  }
  return most;
}

bool user_chose_thread_count() {
  return std::ranges::any_of(
      std::array{"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "OMP_NUM_THREADS"},
      [](const char* name) { return std::getenv(name) != nullptr; });
}

// A fork that began before Weft's handler was added runs OpenBLAS's first, which would end the
// threads under a product. Nothing shows that such a fork exists, so all that can be done is to
// give it the processor. Several naps do so even if one is spent with the whole process throttled.
void let_unguarded_forks_pass() {
  constexpr int k_naps = 20;
  for (int nap = 0; nap < k_naps; ++nap) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

thread_local FloatState team_members_state;

}  // namespace

BlasThreads::BlasThreads(const SharedLibrary& library, std::string_view configuration,
                         bool is_shared)
    : most_callers_(most_callers_of(configuration)),
      most_threads_(user_chose_thread_count() ? std::numeric_limits<int>::max()
                                              : cores_in_quota()) {
  int (*threading)() = nullptr;
  int (*stop_own_threads)() = nullptr;
  library.bind(threading, "openblas_get_parallel");
  if (threading() == k_own_threads) {
    void (*set_thread_count)(int) = nullptr;
    library.bind(set_thread_count, "openblas_set_num_threads");
    library.bind(own_thread_count_, "openblas_get_num_threads");
    library.bind_if_present(run_on_own_threads_, "gotoblas_pthread");
    library.bind_if_present(stop_own_threads, "blas_thread_shutdown_");
    // It counts cores, and knows nothing of quotas. The setting is the whole process's.
    if (!is_shared && own_thread_count_() > most_threads_) {
      set_thread_count(most_threads_);
    }
  } else if (threading() == k_openmp) {
    library.bind(run_on_team_, "GOMP_parallel");
    library.bind(get_team_size_, "omp_get_max_threads");
    library.bind(set_team_size_, "omp_set_num_threads");
  }
  guard_forks_from_blas(stop_own_threads);
  if (stop_own_threads != nullptr) {
    let_unguarded_forks_pass();
    // Waits for a fork that is still ending them. The first product starts new ones.
    if (!is_shared) {
      stop_own_threads();
    }
  }
}

void BlasThreads::standardize_own_threads() const {
  static std::mutex mutex;  // only held with a pass, and so never across a fork
  if (run_on_own_threads_ == nullptr || standardized_at_fork_ == blas_fork_count()) {
    return;
  }
  const std::scoped_lock lock(mutex);
  const int count = own_thread_count_();
  // Or one thread might take two of the turns.
  std::latch all_have_begun(count);
  const auto standardize = [](void* latch) {
    FloatState().install();
    static_cast<std::latch*>(latch)->arrive_and_wait();
  };
  run_on_own_threads_(count, standardize, &all_have_begun, 0);
  standardized_at_fork_ = blas_fork_count();
}

BlasThreads::Use::Use(const BlasThreads& threads, bool is_large)
    : threads_(threads), pass_(threads.most_callers_) {
  threads.standardize_own_threads();
  if (threads.run_on_team_ == nullptr) {
    return;
  }
  callers_team_size_ = threads.get_team_size_();
  // In a forked child, OpenMP would wait for the threads of the parent.
  team_size_ =
      is_large && fork_generation() == 0 ? std::min(callers_team_size_, threads.most_threads_) : 1;
  threads.set_team_size_(team_size_);
  if (team_size_ > 1) {
    const auto standardize = [](void* /*none*/) {
      team_members_state = FloatState::current();
      FloatState().install();
    };
    threads.run_on_team_(standardize, nullptr, team_size_, 0);
  }
}

BlasThreads::Use::~Use() {
  if (team_size_ > 1) {
    threads_.run_on_team_([](void* /*none*/) { team_members_state.install(); }, nullptr, team_size_,
                          0);
  }
  if (team_size_ > 0) {
    threads_.set_team_size_(callers_team_size_);
  }
}

}  // namespace weft::impl::cpu
