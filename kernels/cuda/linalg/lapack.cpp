// Factorisations by cuSOLVER's dense routines, which are called by name so that building needs no
// header for them.

#include <library_types.h>
#include <cctype>

#include "kernels/cuda/driver/event.hpp"
#include "kernels/cuda/driver/toolkit.hpp"
#include "kernels/cuda/driver/versions.hpp"
#include "kernels/cuda/linalg/execute.hpp"
#include "kernels/cuda/linalg/session.hpp"
#include "kernels/support/shared_library.hpp"

namespace weft::impl::cuda {
namespace {

using Handle = struct CusolverContext*;
using Status = int;

constexpr int k_as_stored = 0;
constexpr int k_transposed = 1;
constexpr int k_lower = 0;

const SharedLibrary& cusolver() {
  static const auto* const opened = new SharedLibrary(
      toolkit_request({"cuSOLVER", "libcusolver.so.12", "libcusolver.so.11", "nvidia-cusolver"}));
  return *opened;
}

// The arguments must have exactly the types of the function's parameters, but for those of
// pointers.
template <class... Arguments>
void call(const std::string& name, Arguments... arguments) {
  constexpr Status k_allocation_failed = 2;
  Status (*function)(Arguments...) = nullptr;
  cusolver().bind(function, name.c_str());
  if (const Status status = function(arguments...); status != 0) {
    fail(status == k_allocation_failed ? ErrorCode::out_of_memory : ErrorCode::internal, name,
         " failed with cusolverStatus_t ", status);
  }
}

// A handle has memory of its own on the GPU, so its work on different streams must not overlap.
struct Solver {
  explicit Solver(const Context& context) : last_use(context) { call("cusolverDnCreate", &handle); }

  CudaEvent last_use;
  Handle handle = nullptr;
};

class Caller {
 public:
  Caller(Handle handle, const LapackTask& task)
      : handle_(handle),
        task_(task),
        name_(text_of("cusolverDn", static_cast<char>(std::toupper(task.letter())), task.name())) {}

  // In elements.
  [[nodiscard]] int workspace_length() const {
    int length = 0;
    const auto ask = [&](auto... arguments) {
      call(name_ + "_bufferSize", handle_, arguments..., &length);
    };
    void* const a = task_.a.at(0);
    switch (task_.routine) {
      case Routine::getrs:
      case Routine::laswp:
      case Routine::mend:
        break;
      case Routine::getrf:
      case Routine::geqrf:
        ask(rows_, columns_, a, rows_);
        break;
      case Routine::potrf:
        ask(k_lower, rows_, a, rows_);
        break;
      case Routine::orgqr:
        ask(rows_, columns_, task_.inner, a, rows_, task_.values.at(0));
        break;
      case Routine::syevd:
        ask(wants_vectors_, k_lower, rows_, a, rows_, task_.values.at(0));
        break;
      case Routine::gesvd:
        ask(rows_, columns_);
        break;
    }
    if (length < 0) {
      fail(ErrorCode::unsupported, "the workspace of ", name_, " for a matrix of ", rows_, " by ",
           columns_, " is more than cuSOLVER can count");
    }
    return length;
  }

  // `reals` has room for one real number for each column.
  void run(int64_t member, void* work, int length, void* reals) const {
    const auto with = [&](auto... arguments) { call(name_, handle_, arguments...); };
    void* const a = task_.a.at(member);
    void* const b = task_.b.at(member);
    void* const values = task_.values.at(member);
    void* const pivots = task_.pivots.at(member);
    void* const info = task_.info.at(member);
    switch (task_.routine) {
      case Routine::getrf:
        return with(rows_, columns_, a, rows_, work, pivots, info);
      case Routine::getrs:
        return with(task_.inner == 1 ? k_transposed : k_as_stored, rows_, columns_, a, rows_,
                    pivots, b, rows_, info);
      case Routine::laswp:
        return with(1, b, rows_, 1, task_.inner, pivots, 1);
      case Routine::potrf:
        return with(k_lower, rows_, a, rows_, work, length, info);
      case Routine::geqrf:
        return with(rows_, columns_, a, rows_, values, work, length, info);
      case Routine::orgqr:
        return with(rows_, columns_, task_.inner, a, rows_, values, work, length, info);
      case Routine::syevd:
        return with(wants_vectors_, k_lower, rows_, a, rows_, values, work, length, info);
      case Routine::gesvd: {
        const char kept = task_.inner == columns_ ? 'S' : 'A';
        const auto job = static_cast<signed char>(task_.inner > 0 ? kept : 'N');
        return with(job, job, rows_, columns_, a, rows_, values, b, rows_, task_.c.at(member),
                    columns_, work, length, reals, info);
      }
      case Routine::mend:
        return;
    }
  }

 private:
  Handle handle_;
  const LapackTask& task_;
  std::string name_;
  int rows_ = task_.rows;
  int columns_ = task_.columns;
  int wants_vectors_ = task_.inner > 0 ? 1 : 0;
};

}  // namespace

void execute(const Launcher& launcher, const LapackTask& task) {
  if (task.routine == Routine::mend) {
    launcher.launch(plan_mending(task.dtype, task.as_mending()));
    return;
  }
  const Context::Scope scope(launcher.context());
  Session<Solver*>& session = session_of<Solver*>(launcher.gpu());
  const std::scoped_lock lock(session.mutex);
  if (session.handle == nullptr) {
    session.handle = new Solver(launcher.context());
  }
  Solver& solver = *session.handle;
  CUstream stream = launcher.stream();
  call("cusolverDnSetStream", solver.handle, stream);
  const Caller caller(solver.handle, task);
  const int length = caller.workspace_length();
  const int size = item_size(task.dtype);
  const Launcher::Scratch work(launcher, int64_t{std::max(length, 1)} * size);
  const Launcher::Scratch reals(launcher,
                                task.routine == Routine::gesvd ? int64_t{task.columns} * size : 0);
  if (!launcher.is_capturing()) {
    solver.last_use.hold(launcher.context(), stream);
  }
  for (int64_t member = 0; member < task.count; ++member) {
    caller.run(member, work.data(), length, reals.data());
  }
  if (!launcher.is_capturing()) {
    solver.last_use.record(stream);
  }
}

std::string describe_cusolver() {
  const auto version = [](libraryPropertyType part) {
    int value = 0;
    call("cusolverGetProperty", part, &value);
    return value;
  };
  return text_of("cuSOLVER ", version(MAJOR_VERSION), '.', version(MINOR_VERSION), '.',
                 version(PATCH_LEVEL), " (", cusolver().path(), ")");
}

}  // namespace weft::impl::cuda
