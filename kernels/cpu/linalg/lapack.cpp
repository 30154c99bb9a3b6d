// Factorisations by the LAPACK in OpenBLAS, through its Fortran interface.

#include <algorithm>
#include <cmath>

#include "kernels/common/scalar_value.hpp"
#include "kernels/cpu/engine/pool.hpp"
#include "kernels/cpu/linalg/execute.hpp"
#include "kernels/cpu/linalg/tuning.hpp"
#include "kernels/support/spare_stack.hpp"
#include "kernels/support/text.hpp"

namespace weft::impl::cpu {
namespace {

// Fortran passes the length of each string after all the other arguments.
constexpr size_t k_letter = 1;
// As a length, it asks for the one that is needed, which is stored in the array's first element.
constexpr int32_t k_query = -1;

struct Workspace {
  void* numbers;
  int32_t number_count;
  void* reals;
  int32_t real_count;
  int32_t* integers;
  int32_t integer_count;
};

class Caller {
 public:
  explicit Caller(const LapackTask& task) : task_(task) {
    // By divide and conquer, an SVD is many times quicker.
    const char* const name = task.routine == Routine::gesvd ? "gesdd" : task.name();
    openblas_library().bind(function_, text_of(task.letter(), name, '_').c_str());
  }

  [[nodiscard]] bool needs_workspace() const { return task_.routine >= Routine::geqrf; }

  void run(int64_t member, const Workspace& work) const {
    const int32_t* const rows = &task_.rows;
    const int32_t* const columns = &task_.columns;
    void* const a = task_.a.at(member);
    void* const b = task_.b.at(member);
    void* const values = task_.values.at(member);
    void* const pivots = task_.pivots.at(member);
    void* const info = task_.info.at(member);
    constexpr int32_t k_one = 1;
    switch (task_.routine) {
      case Routine::getrf:
        return call(rows, columns, a, rows, pivots, info);
      case Routine::getrs:
        return call(task_.inner == 1 ? "T" : "N", rows, columns, a, rows, pivots, b, rows, info,
                    k_letter);
      case Routine::laswp:
        return call(&k_one, b, rows, &k_one, &task_.inner, pivots, &k_one);
      case Routine::potrf:
        return call("L", rows, a, rows, info, k_letter);
      case Routine::geqrf:
        return call(rows, columns, a, rows, values, work.numbers, &work.number_count, info);
      case Routine::orgqr:
        return call(rows, columns, &task_.inner, a, rows, values, work.numbers, &work.number_count,
                    info);
      case Routine::syevd:
        return run_syevd(member, work);
      case Routine::gesvd:
        return run_gesdd(member, work);
      case Routine::mend:
        return;
    }
  }

 private:
  template <class... Arguments>
  void call(Arguments... arguments) const {
    reinterpret_cast<void (*)(Arguments...)>(function_)(arguments...);
  }

  void run_syevd(int64_t member, const Workspace& work) const {
    const auto with = [&](auto... reals) {
      call(task_.inner > 0 ? "V" : "N", "L", &task_.rows, task_.a.at(member), &task_.rows,
           task_.values.at(member), work.numbers, &work.number_count, reals..., work.integers,
           &work.integer_count, task_.info.at(member), k_letter, k_letter);
    };
    is_complex(task_.dtype) ? with(work.reals, &work.real_count) : with();
  }

  void run_gesdd(int64_t member, const Workspace& work) const {
    const char* const kept = task_.inner == task_.columns ? "S" : "A";
    const auto with = [&](auto... reals) {
      call(task_.inner > 0 ? kept : "N", &task_.rows, &task_.columns, task_.a.at(member),
           &task_.rows, task_.values.at(member), task_.b.at(member), &task_.rows,
           task_.c.at(member), &task_.columns, work.numbers, &work.number_count, reals...,
           work.integers, task_.info.at(member), k_letter);
    };
    is_complex(task_.dtype) ? with(work.reals) : with();
  }

  const LapackTask& task_;
  void (*function_)() = nullptr;
};

// A float32 may have rounded it down.
int32_t length_in(DType dtype, const void* answer) {
  const double length =
      std::ceil(ScalarValue::read(part_dtype(dtype), answer).to_double() * (1 + 0x1p-22));
  return static_cast<int32_t>(std::clamp<double>(length, 1, INT32_MAX));
}

struct Lengths {
  int32_t numbers = 0;
  int64_t reals = 0;
  int32_t integers = 0;
};

Lengths workspace_for(const LapackTask& task, const Caller& caller) {
  Complex128 numbers{};
  double reals = 0;
  int32_t integers = 0;
  {
    const BlasThreads::Use use(blas_threads(), false);
    caller.run(0, {&numbers, k_query, &reals, k_query, &integers, k_query});
  }
  if (task.routine != Routine::gesvd) {
    return {length_in(task.dtype, &numbers), length_in(task.dtype, &reals), integers};
  }
  // It cannot be asked for these two.
  const int64_t side = task.columns;
  const int64_t for_vectors =
      side * std::max((5 * side) + 5, (2 * int64_t{task.rows}) + (2 * side) + 1);
  return {length_in(task.dtype, &numbers),
          is_complex(task.dtype) ? (task.inner > 0 ? for_vectors : 7 * side) : 0, 8 * task.columns};
}

void call_library(const LapackTask& task) {
  const Caller caller(task);
  const Lengths lengths = caller.needs_workspace() ? workspace_for(task, caller) : Lengths();
  const Scratch<std::byte> numbers(int64_t{lengths.numbers} * item_size(task.dtype));
  const Scratch<std::byte> reals(lengths.reals * item_size(part_dtype(task.dtype)));
  const Scratch<int32_t> integers(lengths.integers);
  const Workspace work{numbers.data(),  lengths.numbers,
                       reals.data(),    static_cast<int32_t>(lengths.reals),
                       integers.data(), lengths.integers};
  const double products = static_cast<double>(task.rows) * task.rows * task.columns;
  // OpenBLAS's parallel LU takes megabytes of stack.
  SpareStack().run([&] {
    for (int64_t member = 0; member < task.count; ++member) {
      const BlasThreads::Use use(blas_threads(), products > linalg_tuning::k_small_product);
      caller.run(member, work);
    }
  });
}

}  // namespace

void execute(const LapackTask& task) {
  if (task.routine == Routine::mend) {
    mend(task.dtype, task.as_mending());
  } else {
    call_library(task);
  }
}

}  // namespace weft::impl::cpu
