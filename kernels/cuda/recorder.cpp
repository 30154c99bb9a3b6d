#include "kernels/cuda/recorder.hpp"

#include "kernels/common/communicator.hpp"
#include "kernels/cuda/driver/foreign_streams.hpp"
#include "kernels/cuda/queue.hpp"

namespace weft::impl::cuda {
namespace {

class CudaRecording final : public Recording {
 public:
  // Needs a Scope.
  CudaRecording(const Context& context, CUgraph graph, const Finding* finding,
                std::set<Communicator*> communicators, GraphCode code)
      : context_(context),
        finding_(finding),
        communicators_(std::move(communicators)),
        code_(std::move(code)) {
    context.call(driver().cuGraphInstantiateWithFlags, &executable_, graph, 0);
  }
  ~CudaRecording() override {
    context_.clean_up([&] { context_.call(driver().cuGraphExecDestroy, executable_); });
  }

  [[nodiscard]] bool leaves_finding() const override { return finding_ != nullptr; }

  void replay(Queue& queue, Finding* finding) const override {
    const Context::Scope scope(context_);
    // The kernels of one that has failed would return at once, and leave wrong values.
    for (Communicator* communicator : communicators_) {
      communicator->check_usable();
    }
    auto* const stream = static_cast<CUstream>(queue.native());
    const std::scoped_lock lock(mutex_);
    context_.call(driver().cuGraphLaunch, executable_, stream);
    if (leaves_finding()) {
      context_.call(driver().cuMemcpyDtoHAsync, finding, device_address(finding_), sizeof(Finding),
                    stream);
    }
  }

 private:
  const Context& context_;
  const Finding* finding_;                 // in the graph's scratch memory
  std::set<Communicator*> communicators_;  // the graph keeps them alive
  GraphCode code_;
  CUgraphExec executable_ = nullptr;
  mutable std::mutex mutex_;  // CUDA's graph objects are not thread-safe
};

// It captures a stream of its own, so nothing that happens on the caller's can spoil the capture.
class CudaRecorder final : public Recorder {
 public:
  CudaRecorder(Gpu& gpu, Queue& memory, int priority)
      : context_(gpu.context),
        memory_(memory),
        stream_(gpu.context, priority),
        launcher_(gpu, stream_.get(), memory, &scratch(), &code_),
        keep_modules_(gpu.modules) {
    const Context::Scope scope(context_);
    // Relaxed, so that allocating and loading kernels stay legal, and any thread may end it.
    context_.call(driver().cuStreamBeginCapture, stream_.get(), CU_STREAM_CAPTURE_MODE_RELAXED);
  }

  ~CudaRecorder() override {
    context_.clean_up([&] {
      if (is_capturing_) {
        end_capture();
      }
      if (graph_ != nullptr) {
        context_.call(driver().cuGraphDestroy, graph_);
      }
    });
    for (const Block& block : scratch()) {
      memory_.deallocate(block);
    }
  }

  Executor& executor() override { return executor_; }
  std::unique_ptr<Batch> make_batch() override { return cuda::make_batch(launcher_, Holding::all); }

  // Each launch clears the slot, and is followed by a copy of its finding.
  ReportSlot report_slot() override {
    if (slot_.finding == nullptr) {
      constexpr uint64_t k_bytes = sizeof(Finding) + sizeof(uint64_t);
      const Launcher::Scratch memory(launcher_, k_bytes);
      launcher_.fill_bytes(memory.data(), 0, k_bytes);
      slot_ = {memory.data<Finding>(), reinterpret_cast<uint64_t*>(memory.data<Finding>() + 1)};
    }
    return slot_;
  }

  std::unique_ptr<Recording> finish() override {
    CaptureShield::count_instantiation();
    const Context::Scope scope(context_);
    end_capture();
    return std::make_unique<CudaRecording>(context_, graph_, slot_.finding, communicators_, code_);
  }

 private:
  void end_capture() {
    is_capturing_ = false;
    const CUresult result = driver().cuStreamEndCapture.call(stream_.get(), &graph_);
    if (result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED) {
      refuse("CUDA dropped the capture; other code must not synchronise the whole GPU during one");
    }
    context_.check(result, "cuStreamEndCapture");
  }

  const Context& context_;
  Queue& memory_;
  NativeStream stream_;
  GraphCode code_;
  Launcher launcher_;
  std::set<Communicator*> communicators_;
  CudaExecutor executor_{launcher_, &communicators_};
  ModuleLoader::Hold keep_modules_;
  CaptureShield shield_;
  ReportSlot slot_;
  bool is_capturing_ = true;
  CUgraph graph_ = nullptr;
};

}  // namespace

std::unique_ptr<Recorder> make_recorder(Gpu& gpu, Queue& memory, int priority) {
  return std::make_unique<CudaRecorder>(gpu, memory, priority);
}

}  // namespace weft::impl::cuda
