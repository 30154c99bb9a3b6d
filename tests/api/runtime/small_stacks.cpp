// Calls on threads and fibers that have 64 KiB of stack.

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <map>

#include "tests/api/assorted_calls.hpp"
#include "tests/api/launch/kernel_support.hpp"
#include "tests/support/ranks.hpp"

namespace weft::test {
namespace {

constexpr std::size_t k_stack_bytes = 64 << 10;
// So wide that no frame can step over it.
constexpr std::size_t k_guard_bytes = 16 << 20;

std::string repeated(const std::string& text, int times) {
  std::string result;
  while (times-- > 0) {
    result += text;
  }
  return result;
}

void compute() {
  expect(that(Device::count() > 0));
  assorted_results(1000);
  assorted_results(200'000);
  const Array many_axes = ones<float>(device(), std::vector<std::int64_t>(32, 1));
  expect(that(contains(to_string(sort(cumsum(many_axes, 3), 5)), "[[1.]]")));
  expect(holds_one(sum(many_axes), 1.0F));
}

void nest_formulas() {
  const Array x = ones<int>(device(), 2);
  expect(holds<int>(Expr(repeated("(1+", 100) + "x" + repeated(")", 100), {"x"})(x), {101, 101}));
  expect(holds<int>(Expr("x" + repeated("+x", 1000), {"x"})(x), {1001, 1001}));
  const Expr chain = fuse([](Term term) {
    for (int step = 0; step < 1000; ++step) {
      term = -term;
    }
    return term;
  });
  expect(holds<int>(chain(x), {1, 1}));
}

void compile_deep_source() {
  const Module module = compile("__global__ void deep(int* x) { *x = " + repeated("(*x + ", 1000) +
                                "1" + repeated(")", 1000) + "; }");
  if (on_gpu()) {
    const Array x = ones<int>(device(), 1);
    Module::load(device(), module.ptx()).kernel("deep")(Launch::over(1, 1), x);
    expect(holds<int>(x, {1001}));
  }
}

void multiply() {
  for (const DType dtype : {DType::float16, DType::float32, DType::float64}) {
    for (const Shape& shape : {Shape{512, 512}, Shape{2000, 8, 8}}) {
      const Array x = ones(device(), shape, dtype);
      expect(that(min(matmul(x, x)).item<int>() == shape[1]));
    }
  }
}

void communicate() {
  keep_nccl_on_loopback();
  const Comm comm(device(), Comm::unique_id(device()), 1, 0);
  const Array x = comm.send_recv(comm.all_reduce(Reduction::max, ones<int>(device(), 2)), 0, 0);
  expect(holds<int>(x, {1, 1}));
}

std::byte* small_stack() {
  static auto* const guard = static_cast<std::byte*>(
      mmap(nullptr, k_guard_bytes + k_stack_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(guard + k_guard_bytes, k_stack_bytes, PROT_READ | PROT_WRITE);
  return guard + k_guard_bytes;
}

// Runtimes such as Java's accept a callback only on the thread's own stack.
void call_back() {
  const Array memory = zeros<int>(device(), 1);
  int runs_at_home = 0;
  const auto note = [&] {
    const auto* here = static_cast<std::byte*>(__builtin_frame_address(0));
    runs_at_home += here > small_stack() && here < small_stack() + k_stack_bytes ? 1 : 0;
    expect(holds_one<std::int64_t>(sum(memory), 0));
  };
  // The inner one's deleter becomes due during the synchronisation.
  Array inner = wrap(device(), static_cast<int*>(memory.data()), 1, {}, note);
  wrap(device(), static_cast<int*>(memory.data()), 1, {}, [&, note] {
    note();
    inner.reset();
  });
  device().synchronize();
  expect(that(runs_at_home == 2));
}

void (*chosen)() = nullptr;

const ChildProgram k_on_small_stack("on-small-stack", [](const Arguments& arguments) {
  const std::map<std::string, void (*)()> programs{
      {"compute", compute},   {"formulas", nest_formulas},  {"compile", compile_deep_source},
      {"multiply", multiply}, {"communicate", communicate}, {"callbacks", call_back}};
  chosen = programs.at(arguments.at(0));
  if (arguments.at(1) == "fiber") {
    ucontext_t caller;
    ucontext_t fiber;
    getcontext(&fiber);
    fiber.uc_stack = {.ss_sp = small_stack(), .ss_flags = 0, .ss_size = k_stack_bytes};
    fiber.uc_link = &caller;
    makecontext(&fiber, chosen, 0);
    swapcontext(&caller, &fiber);
    return expectation_status();
  }
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, small_stack(), k_stack_bytes);
  pthread_t thread{};
  const auto run = [](void* none) { return chosen(), none; };
  expect(that(pthread_create(&thread, &attributes, run, nullptr) == 0 &&
              pthread_join(thread, nullptr) == 0));
  return expectation_status();
});

// In a new process, so that every first use is there too.
void check_on_small_stack(const char* program, const char* kind = "thread",
                          const Variables& variables = {}) {
  const Finished child = run_child("on-small-stack", variables, {program, kind});
  CAPTURE(program, kind, child.output);
  CHECK(child.status == 0);
}

}  // namespace

TEST_CASE("operations work in 64 KiB of stack", "[process][heap]") {
  check_on_small_stack("compute");
  check_on_small_stack("compute", "fiber");
  check_on_small_stack("formulas");
  check_on_small_stack("callbacks");
}

TEST_CASE("compiling works in 64 KiB of stack", "[process][heap][nvrtc]") {
  check_on_small_stack("compile", "thread", {{"WEFT_CACHE_SIZE", "0"}});
}

TEST_CASE("products work in 64 KiB of stack", "[process][heap][blas]") {
  check_on_small_stack("multiply");
}

TEST_CASE("communicators work in 64 KiB of stack", "[process][heap][comm]") {
  check_on_small_stack("communicate");
}

}  // namespace weft::test
