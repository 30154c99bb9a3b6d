// What the CPU and CUDA backends implement. Every member may be called from any thread.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "kernels/common/pool_account.hpp"
#include "kernels/common/range_report.hpp"
#include "kernels/common/tasks/task.hpp"

namespace weft::impl {

// The base of classes that are used through a pointer and never copied.
class Interface {
 public:
  Interface() = default;
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;
  virtual ~Interface() = default;
};

// A point in a queue's work.
class Marker : public Interface {
 public:
  [[nodiscard]] virtual bool reached() const = 0;
  virtual void wait() const = 0;
  // For timed markers of one backend, both reached.
  [[nodiscard]] virtual double seconds_since(const Marker& start) const = 0;
};

enum class Timing : uint8_t { untimed, timed };

// Copies of pinned memory are only queued. Others return when the host's memory is done with.
enum class HostMemory : uint8_t { ordinary, pinned };

class Backend;
class Communicator;
class LoadedModule;
struct MeetingPoint;
struct Membership;
struct TaskArguments;

// An elementwise task or a reduction that is planned once, to be run many times.
class PlannedTask : public Interface {};

// Takes work, to run it in order or to record it.
class Executor : public Interface {
 public:
  virtual void run(Task task) = 0;
  virtual void upload(std::byte* target, const std::byte* host, uint64_t nbytes,
                      HostMemory memory) = 0;
  virtual void download(std::byte* host, const std::byte* source, uint64_t nbytes,
                        HostMemory memory) = 0;
  // Queues a copy from the memory of `peer`, another device of this kind.
  virtual void copy_from(Backend& peer, std::byte* target, const std::byte* source,
                         uint64_t nbytes) = 0;

  // Null if the device keeps no such plan. One serves all its executors, and does not refer to the
  // task.
  [[nodiscard]] virtual std::unique_ptr<PlannedTask> plan(Task /*task*/) const { return nullptr; }
  // Returns false, having done nothing, if the task itself must be run this time.
  virtual bool try_to_run(const PlannedTask& /*task*/, const TaskArguments& /*arguments*/) {
    return false;
  }
};

enum class Holding : uint8_t {
  // Every task, until commit(), when nothing is left that can fail.
  all,
  // From the first task whose kernels must be compiled. Those of later ones are compiled meanwhile,
  // and commit() waits for them.
  for_compiles,
};

// Tasks that are prepared as they come, and started by commit(). Destroying it drops those
// that are left.
class Batch : public Interface {
 public:
  virtual Executor& executor() = 0;
  // The tasks that come from now on do nothing if an earlier one raises `report`.
  virtual void skip_rest_if_raised(const RangeReport& report) = 0;
  [[nodiscard]] virtual bool is_holding() const { return true; }
  virtual void commit() = 0;
};

class Queue;

struct Block {
  std::byte* data;
  uint64_t nbytes;
};

// Work that a Recorder took down.
class Recording : public Interface {
 public:
  // Whether replay() may draw on the pool. The memory of such a recording is the host's.
  [[nodiscard]] virtual bool allocates() const { return false; }
  // Whether replay() needs a place for what the recorded checks find.
  [[nodiscard]] virtual bool leaves_finding() const = 0;
  virtual void replay(Queue& queue, Finding* finding) const = 0;
};

class Recorder : public Interface {
 public:
  virtual Executor& executor() = 0;
  virtual std::unique_ptr<Batch> make_batch() = 0;
  // The one slot of all the recorded checks.
  virtual ReportSlot report_slot() = 0;
  virtual std::unique_ptr<Recording> finish() = 0;

  // Memory that the recorded work uses, allocated on the recorder's queue. The recorder frees what
  // is not taken from here.
  std::vector<Block>& scratch() { return scratch_; }

 private:
  std::vector<Block> scratch_;
};

// A backend's stream. Work that is queued still runs after the queue is destroyed.
class Queue : public Interface {
 public:
  virtual Executor& executor() = 0;
  // Null from a device that finishes each task before it returns.
  virtual std::unique_ptr<Batch> make_batch(Holding holding) = 0;
  [[nodiscard]] virtual void* native() const = 0;

  // The memory may be used by work queued here from now on, and is reused after the work queued
  // here before deallocate(). `nbytes` is not 0.
  virtual std::byte* allocate(uint64_t nbytes) = 0;
  virtual void deallocate(Block block) noexcept = 0;

  virtual void synchronize() = 0;
  virtual bool idle() = 0;
  virtual std::unique_ptr<Marker> mark(Timing timing) = 0;
  // Holds later work until `marker`, which may be of any backend, is reached.
  virtual void wait_for(const Marker& marker) = 0;

  // The queue itself goes on working while the recorder is used.
  virtual std::unique_ptr<Recorder> make_recorder() = 0;
};

// Numbered as in the ABI.
enum class DeviceKind : uint8_t { cpu = 1, cuda };

// Where an operation has several ways, what makes one the quickest on a device. The values are in
// the tuning of each backend's families.
struct Crossovers {
  // unique sorts up to so many integers rather than wait to learn their range.
  int64_t most_quickly_sorted = 0;
  // unique tries a hash table from so many elements.
  int64_t least_hashed = 0;
  // repeat has values of up to so many bytes written directly, with no array of positions.
  int widest_repeated_value = 0;
  // A quantile of a sliding window of up to so many bytes is a RollingQuantileTask. An element
  // counts as at least four.
  int64_t widest_sorted_window = 0;
  // In a batch of at least so many, matrices whose slots take up to so many bytes count as small.
  int64_t least_small_batch = 0;
  int64_t most_small_matrix_bytes = 0;
};

// What fusion weighs, each as the bytes of memory traffic that take as long.
struct Costs {
  double launch = 0;
  double instruction = 0;  // for one element, as weight_of() counts them
  double planning = 0;     // of one step
  double compiling = 0;    // of one kernel
};

struct DeviceProperties {
  DeviceKind kind = DeviceKind::cpu;
  int ordinal = 0;
  std::string selector;
  std::string name;
  std::string uuid;
  bool host_memory = false;  // whether the host can address the device's arrays
  uint64_t global_mem_size = 0;
  uint64_t local_mem_size = 0;
  uint64_t cache_size = 0;
  int compute_units = 0;
  int compute_capability = 0;
  int warp_size = 1;
  int max_block_size = 1;
  std::array<int64_t, 3> max_block_shape{1, 1, 1};
  std::array<int64_t, 3> max_grid_shape{1, 1, 1};
  Crossovers crossovers;
  Costs costs;
};

// One device. It is never destroyed.
class Backend : public Interface {
 public:
  [[nodiscard]] virtual const DeviceProperties& properties() const = 0;
  // Throws if a fault or a fork has ended the device's use.
  virtual void check_usable() const = 0;

  // Whether an elementwise task, a reduction or a draw could start with no wait for a compiler. If
  // not, its kernel is being compiled in the background. Only the alignment of its addresses
  // counts.
  virtual bool prepare(Task task) = 0;
  // Those launched or recorded so far; on the CPU, the tasks.
  [[nodiscard]] virtual uint64_t kernel_count() const = 0;

  virtual std::unique_ptr<Queue> make_queue(int64_t priority) = 0;
  virtual std::unique_ptr<Queue> wrap_queue(void* native) = 0;
  // Waits for every queue, those already destroyed too.
  virtual void synchronize() = 0;

  // The first of k_report_slots, whose findings and flags each lie side by side. The host can read
  // the findings, the flags are 0, and none is ever freed. Not for the CPU, which reports at once.
  static constexpr int k_report_slots = 512;
  virtual ReportSlot make_report_slots() = 0;

  // Throws unless the device can address the caller's memory.
  virtual void check_foreign_memory(const std::byte* data) = 0;
  // Not for a device whose own memory is the host's.
  virtual std::byte* allocate_pinned(uint64_t nbytes) = 0;
  virtual void free_pinned(std::byte* data) noexcept = 0;
  // Throws if a reset of the device has freed it all.
  virtual void check_pinned_memory() const {}

  virtual std::shared_ptr<const LoadedModule> load_module(const std::string& image) = 0;

  virtual MeetingPoint make_meeting_point() = 0;
  // Waits for the other ranks. Nothing may fail after that, since a meeting point serves once.
  virtual std::shared_ptr<Communicator> join(const Membership& membership) = 0;

  virtual uint64_t free_memory() = 0;
  virtual uint64_t held_memory() = 0;
  virtual void trim() = 0;
  virtual PoolAccount& account() = 0;
};

}  // namespace weft::impl
