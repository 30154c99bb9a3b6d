#include <algorithm>
#include <bit>

#include "kernels/cuda/comm/gpu_ranks.hpp"
#include "kernels/cuda/cuda.hpp"
#include "kernels/cuda/driver/foreign_streams.hpp"
#include "kernels/cuda/driver/pinned_memory.hpp"
#include "kernels/cuda/elementwise/tuning.hpp"
#include "kernels/cuda/executor.hpp"
#include "kernels/cuda/linalg/tuning.hpp"
#include "kernels/cuda/queue.hpp"
#include "kernels/cuda/search/tuning.hpp"
#include "kernels/cuda/sort/tuning.hpp"

namespace weft::impl::cuda {
namespace {

DeviceProperties with_tuning(DeviceProperties properties) {
  properties.crossovers = {.most_quickly_sorted = search_tuning::k_most_quickly_sorted,
                           .least_hashed = search_tuning::k_least_hashed,
                           .widest_sorted_window = sort_tuning::k_widest_sorted_window,
                           .least_small_batch = linalg_tuning::k_least_small_batch,
                           .most_small_matrix_bytes = linalg_tuning::k_most_shared_bytes};
  properties.costs = {.launch = elementwise_tuning::k_launch_cost,
                      .instruction = elementwise_tuning::k_instruction_cost,
                      .planning = elementwise_tuning::k_planning_cost,
                      .compiling = elementwise_tuning::k_compiling_cost};
  return properties;
}

class CudaBackend final : public Backend, public ForeignStreams {
 public:
  explicit CudaBackend(int ordinal) : gpu_(ordinal, account_) {}

  Gpu& gpu() { return gpu_; }

  [[nodiscard]] const DeviceProperties& properties() const override { return properties_; }
  void check_usable() const override { context_.check_usable(); }

  bool prepare(Task task) override { return gpu_.kernels.prepare(plan_kernel(task, properties_)); }
  [[nodiscard]] uint64_t kernel_count() const override { return gpu_.launches; }

  std::unique_ptr<Queue> make_queue(int64_t priority) override {
    const Context::Scope scope(context_);
    int lowest = 0;
    int highest = 0;
    context_.call(driver().cuCtxGetStreamPriorityRange, &lowest, &highest);
    const auto steps_up = static_cast<int>(std::clamp<int64_t>(priority, 0, lowest - highest));
    return std::make_unique<CudaQueue>(gpu_, lowest - steps_up);
  }

  std::unique_ptr<Queue> wrap_queue(void* native) override {
    auto* const stream = static_cast<CUstream>(native);
    if (stream == CU_STREAM_PER_THREAD) {
      refuse(
          "native is the per-thread stream, which differs on each thread; it must be one stream");
    }
    const Context::Scope scope(context_);
    check_foreign_stream(context_, stream, "native");
    return std::make_unique<CudaQueue>(gpu_, stream);
  }

  void hold_foreign(void* native, const Marker& marker, std::string_view name) override {
    hold_foreign_stream(context_, static_cast<CUstream>(native), marker, name);
  }

  std::unique_ptr<Marker> mark_foreign(void* native) override {
    return mark_foreign_stream(context_, static_cast<CUstream>(native));
  }

  void synchronize() override { gpu_.pool.synchronize(); }

  // Not from the pool, which could never give the rest of a chunk back.
  ReportSlot make_report_slots() override {
    constexpr size_t k_flag_bytes = k_report_slots * sizeof(uint64_t);
    const Context::Scope scope(context_);
    const NativeStream stream(context_, 0);
    void* findings = nullptr;
    CUdeviceptr flags = 0;
    context_.call(driver().cuMemAlloc, &flags, k_flag_bytes);
    context_.call(driver().cuMemsetD8Async, flags, 0, k_flag_bytes, stream.get());
    context_.call(driver().cuStreamSynchronize, stream.get());
    context_.call(driver().cuMemHostAlloc, &findings, k_report_slots * sizeof(Finding),
                  CU_MEMHOSTALLOC_DEVICEMAP);
    return {static_cast<Finding*>(findings), std::bit_cast<uint64_t*>(flags)};
  }

  void check_foreign_memory(const std::byte* data) override {
    const Context::Scope scope(context_);
    const PointerFacts facts = inspect_pointer(context_, data);
    if (facts.device_ordinal != properties().ordinal && !facts.is_addressable) {
      refuse(
          "data is not all memory that ", properties().selector,
          " can address; copy host memory with WeftArray_FromHost, or wrap it on the CPU device");
    }
  }

  std::byte* allocate_pinned(uint64_t nbytes) override { return pinned_.allocate(nbytes); }
  void free_pinned(std::byte* data) noexcept override { pinned_.free(data); }
  void check_pinned_memory() const override {
    if (context_.was_reset()) {
      context_.check_usable();
    }
  }

  std::shared_ptr<const LoadedModule> load_module(const std::string& image) override {
    return gpu_.modules.load(image);
  }

  MeetingPoint make_meeting_point() override { return cuda::make_meeting_point(context_); }
  std::shared_ptr<Communicator> join(const Membership& membership) override {
    return cuda::join(gpu_, membership);
  }

  uint64_t free_memory() override { return context_.free_memory(); }
  uint64_t held_memory() override { return gpu_.pool.held() + gpu_.fft_plans.nbytes(); }
  PoolAccount& account() override { return account_; }
  void trim() override {
    gpu_.fft_plans.clear();
    gpu_.modules.unload_retired(1);
    gpu_.pool.trim();
    pinned_.trim();
  }

 private:
  PoolAccount account_;
  Gpu gpu_;
  const Context& context_ = gpu_.context;
  DeviceProperties properties_ = with_tuning(context_.properties());
  PinnedMemory pinned_{context_};
};

}  // namespace

Gpu& gpu_of(Backend& backend) {
  return dynamic_cast<CudaBackend&>(backend).gpu();
}

std::unique_ptr<Backend> make_backend(int ordinal) {
  return std::make_unique<CudaBackend>(ordinal);
}

}  // namespace weft::impl::cuda
