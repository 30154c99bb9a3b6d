// The CPU device. Each call is finished when it returns, so its queues have nothing to order.

#include <atomic>
#include <chrono>
#include <cstring>
#include <functional>

#include "kernels/common/user_code.hpp"
#include "kernels/cpu/comm/execute.hpp"
#include "kernels/cpu/comm/thread_ranks.hpp"
#include "kernels/cpu/cpu.hpp"
#include "kernels/cpu/elementwise/execute.hpp"
#include "kernels/cpu/elementwise/tuning.hpp"
#include "kernels/cpu/engine/parallel.hpp"
#include "kernels/cpu/engine/pool.hpp"
#include "kernels/cpu/engine/tuning.hpp"
#include "kernels/cpu/index/execute.hpp"
#include "kernels/cpu/linalg/execute.hpp"
#include "kernels/cpu/random/execute.hpp"
#include "kernels/cpu/reduce/execute.hpp"
#include "kernels/cpu/scan/execute.hpp"
#include "kernels/cpu/search/execute.hpp"
#include "kernels/cpu/search/tuning.hpp"
#include "kernels/cpu/signal/execute.hpp"
#include "kernels/cpu/signal/fftw.hpp"
#include "kernels/cpu/sort/execute.hpp"
#include "kernels/cpu/sort/tuning.hpp"
#include "kernels/support/machine.hpp"

namespace weft::impl::cpu {
namespace {

struct ByteCopy {
  std::byte* target;
  const std::byte* source;
  int64_t nbytes;
};

using cpu::execute;

void execute(const ByteCopy& copy) {
  const bool overlaps = std::abs(copy.target - copy.source) < copy.nbytes;
  const int64_t grain = overlaps ? copy.nbytes : engine_tuning::k_copy_grain_bytes;
  parallel_for(copy.nbytes, grain, [&](int64_t first, int64_t last) {
    std::memmove(copy.target + first, copy.source + first, last - first);
  });
}

std::atomic<uint64_t> tasks_taken{0};

struct Steps {
  std::vector<std::function<void()>> list;
  bool may_allocate = false;
};

// Runs each task at once or, if given steps to add to, later.
class CpuExecutor final : public Executor {
 public:
  explicit CpuExecutor(Steps* steps = nullptr) : steps_(steps) {}

  void run(Task task) override {
    tasks_taken.fetch_add(1, std::memory_order_relaxed);
    std::visit([&](const auto* known) { take(*known); }, task);
  }
  void upload(std::byte* target, const std::byte* host, uint64_t nbytes,
              HostMemory /*memory*/) override {
    take(ByteCopy{target, host, static_cast<int64_t>(nbytes)});
  }
  void download(std::byte* host, const std::byte* source, uint64_t nbytes,
                HostMemory /*memory*/) override {
    take(ByteCopy{host, source, static_cast<int64_t>(nbytes)});
  }
  void copy_from(Backend& /*peer*/, std::byte* /*target*/, const std::byte* /*source*/,
                 uint64_t /*nbytes*/) override {
    fail(ErrorCode::internal, "the CPU device has no peer");
  }

 private:
  static void take(const LaunchTask& /*task*/) { fail_without_gpu(); }

  template <class Work>
  void take(const Work& task) {
    // A recorded call that lacks its library must fail now, and not at each replay.
    if constexpr (std::is_same_v<Work, MatMulTask> || std::is_same_v<Work, LapackTask>) {
      open_openblas();
    } else if constexpr (std::is_same_v<Work, FftTask>) {
      open_fftw(task.transform.dtype);
    }
    if (steps_ == nullptr) {
      execute(task);
    } else {
      steps_->list.emplace_back([task] { execute(task); });
      steps_->may_allocate |= !std::is_same_v<Work, ElementwiseTask>;
    }
  }

  Steps* steps_;
};

class CpuRecording final : public Recording {
 public:
  explicit CpuRecording(Steps steps) : steps_(std::move(steps)) {}

  [[nodiscard]] bool allocates() const override { return steps_.may_allocate; }
  [[nodiscard]] bool leaves_finding() const override { return false; }

  void replay(Queue& /*queue*/, Finding* /*finding*/) const override {
    // As on a GPU, a bad index does not stop the steps after it.
    std::exception_ptr first_bad_index;
    for (const auto& step : steps_.list) {
      try {
        step();
      } catch (const Error& error) {
        if (error.code() != ErrorCode::out_of_range && error.code() != ErrorCode::singular) {
          throw;
        }
        first_bad_index = first_bad_index ? first_bad_index : std::current_exception();
      }
    }
    if (first_bad_index) {
      std::rethrow_exception(first_bad_index);
    }
  }

 private:
  Steps steps_;
};

// It is recorded as one step, which an error ends.
class RecordedBatch final : public Batch {
 public:
  explicit RecordedBatch(Steps& recorded) : recorded_(recorded) {}

  Executor& executor() override { return executor_; }
  void skip_rest_if_raised(const RangeReport& /*report*/) override {}
  void commit() override {
    recorded_.may_allocate |= steps_.may_allocate;
    recorded_.list.emplace_back([steps = std::move(steps_.list)] {
      for (const auto& step : steps) {
        step();
      }
    });
  }

 private:
  Steps& recorded_;
  Steps steps_;
  CpuExecutor executor_{&steps_};
};

class CpuRecorder final : public Recorder {
 public:
  Executor& executor() override { return executor_; }
  std::unique_ptr<Batch> make_batch() override { return std::make_unique<RecordedBatch>(steps_); }
  ReportSlot report_slot() override { return {}; }
  std::unique_ptr<Recording> finish() override {
    return std::make_unique<CpuRecording>(std::move(steps_));
  }

 private:
  Steps steps_;
  CpuExecutor executor_{&steps_};
};

class CpuMarker final : public Marker {
 public:
  [[nodiscard]] bool reached() const override { return true; }
  void wait() const override {}
  [[nodiscard]] double seconds_since(const Marker& start) const override {
    return std::chrono::duration<double>(time_ - dynamic_cast<const CpuMarker&>(start).time_)
        .count();
  }

 private:
  std::chrono::steady_clock::time_point time_ = std::chrono::steady_clock::now();
};

class CpuQueue final : public Queue {
 public:
  explicit CpuQueue(Pool& pool) : pool_(pool) {}

  Executor& executor() override { return executor_; }
  std::unique_ptr<Batch> make_batch(Holding /*holding*/) override { return nullptr; }
  [[nodiscard]] void* native() const override { return nullptr; }
  std::byte* allocate(uint64_t nbytes) override { return pool_.allocate(nbytes); }
  void deallocate(Block block) noexcept override { pool_.deallocate(block); }
  void synchronize() override {}
  bool idle() override { return true; }
  std::unique_ptr<Marker> mark(Timing /*timing*/) override { return std::make_unique<CpuMarker>(); }
  void wait_for(const Marker& marker) override { marker.wait(); }
  std::unique_ptr<Recorder> make_recorder() override { return std::make_unique<CpuRecorder>(); }

 private:
  Pool& pool_;
  CpuExecutor executor_;
};

DeviceProperties read_properties() {
  using namespace elementwise_tuning;
  DeviceProperties properties;
  properties.selector = "cpu";
  properties.name = processor_name();
  properties.host_memory = true;
  properties.global_mem_size = total_memory();
  properties.local_mem_size = first_level_cache_size();
  properties.cache_size = last_level_cache_size();
  properties.compute_units = thread_count();
  properties.crossovers = {.most_quickly_sorted = search_tuning::k_most_quickly_sorted,
                           .least_hashed = search_tuning::k_least_hashed,
                           .widest_repeated_value = RunPositionsTask::k_widest_value,
                           .widest_sorted_window = sort_tuning::k_widest_sorted_window};
  properties.costs = {
      .launch = k_launch_cost, .instruction = k_instruction_cost, .planning = k_planning_cost};
  return properties;
}

class CpuBackend final : public Backend {
 public:
  [[nodiscard]] const DeviceProperties& properties() const override { return properties_; }
  void check_usable() const override {}
  bool prepare(Task /*task*/) override { return true; }
  [[nodiscard]] uint64_t kernel_count() const override { return tasks_taken; }

  std::unique_ptr<Queue> make_queue(int64_t /*priority*/) override {
    return std::make_unique<CpuQueue>(pool_);
  }
  std::unique_ptr<Queue> wrap_queue(void* native) override {
    if (native != nullptr) {
      refuse("native is not NULL; the CPU device has no native streams");
    }
    return make_queue(0);
  }
  void synchronize() override {}
  ReportSlot make_report_slots() override {
    fail(ErrorCode::internal, "the CPU device reports at once");
  }

  void check_foreign_memory(const std::byte* /*data*/) override {}
  std::byte* allocate_pinned(uint64_t /*nbytes*/) override {
    fail(ErrorCode::internal, "the CPU device pins no memory");
  }
  void free_pinned(std::byte* /*data*/) noexcept override {}

  std::shared_ptr<const LoadedModule> load_module(const std::string& /*image*/) override {
    fail_without_gpu();
  }

  MeetingPoint make_meeting_point() override { return cpu::make_meeting_point(); }
  std::shared_ptr<Communicator> join(const Membership& membership) override {
    return cpu::join(membership);
  }

  uint64_t free_memory() override { return available_memory(); }
  uint64_t held_memory() override { return pool_.held() + plans_.nbytes(); }
  PoolAccount& account() override { return pool_.account(); }
  void trim() override {
    plans_.clear();
    pool_.trim();
  }

 private:
  DeviceProperties properties_ = read_properties();
  Pool& pool_ = Pool::instance();
  FftPlans& plans_ = fft_plans();
};

}  // namespace

std::unique_ptr<Backend> make_backend() {
  return std::make_unique<CpuBackend>();
}

}  // namespace weft::impl::cpu
