// The header for kernel authors: the code that it gives, and what that code computes.

#include <set>
#include <sstream>
#include <string>

#include "tests/api/launch/kernel_support.hpp"

namespace weft::test {
namespace {

using Instructions = std::set<std::string>;

// The memory instructions of device functions. As relocatable code they cannot be specialised for
// a caller that knows where its pointers point.
Instructions memory_instructions(const std::string& source) {
  CompileOptions options;
  options.compiler_options = {"--relocatable-device-code=true"};
  std::istringstream ptx(compile("#include <weft/kernel.cuh>\n" + source, options).ptx());
  Instructions found;
  for (std::string word; ptx >> word;) {
    const bool touches_memory =
        word.starts_with("ld.") || word.starts_with("st.") || word.starts_with("atom.");
    if (touches_memory && !contains(word, ".param")) {
      found.insert(word);
    }
  }
  return found;
}

std::string sum_through(const std::string& parameters) {
  return "__device__ __noinline__ float sum(" + parameters + R"(, int n) {
    float total = 0;
    for (int i = 0; i < n; ++i, a += 2) total += *a + b[i] + *(c + i);
    return total;
  })";
}

Outcome does_not_compile(const std::string& statement, const std::string& reason) {
  const std::string source = R"(#include <weft/kernel.cuh>
    __device__ void f(weft::GlobalPtr<int> global, weft::SharedPtr<int> shared,
                      weft::ConstantPtr<int> constant, int* raw, weft::View<int, 2> view) {)";
  return fails([&] { return compile(source + statement + "}"); }, {reason}, ErrorCode::compile);
}

}  // namespace

TEST_CASE("through a function that is not inlined, Ptr gives no generic loads", "[nvrtc]") {
  CHECK(memory_instructions(sum_through("float* a, float* b, const float* c")) ==
        Instructions{"ld.f32"});
  CHECK(memory_instructions(sum_through(
            "weft::GlobalPtr<float> a, weft::SharedPtr<float> b, weft::ConstantPtr<float> c")) ==
        Instructions{"ld.global.f32", "ld.shared.f32", "ld.const.f32"});
  CHECK(memory_instructions(sum_through(
            "weft::LocalPtr<float> a, weft::GenericPtr<float> b, weft::LocalPtr<float> c")) ==
        Instructions{"ld.local.f32", "ld.f32"});
}

TEST_CASE("views, atomics, casts and read-only loads keep the space", "[nvrtc]") {
  CHECK(memory_instructions(R"(
    __device__ __noinline__ void f(weft::View<const float, 2> a,
                                   weft::View<float, 1, weft::Space::shared> b, int i) {
      b(i) = a(i, 1) + a.flat(i);
    })") == Instructions{"ld.global.f32", "st.shared.f32"});
  CHECK(memory_instructions(R"(
    __device__ __noinline__ float f(weft::GlobalPtr<float> a, weft::GenericPtr<int> b) {
      return weft::atomic_add(a, weft::load_read_only(a + 1)) +
             weft::atomic_max(b.in_space<weft::Space::shared>(), 3);
    })") == Instructions{"ld.global.nc.u32", "atom.global.add.f32", "atom.shared.max.s32"});
}

TEST_CASE("an aligned struct of 16 bytes moves in one access", "[nvrtc]") {
  CHECK(memory_instructions(R"(
    struct alignas(16) Pack { unsigned char bytes[16]; };
    __device__ __noinline__ void f(weft::GlobalPtr<const char> from, weft::GlobalPtr<Pack> to) {
      to[1] = *from.as<const Pack>();
    })") == Instructions{"ld.global.v4.u32", "st.global.v4.u32"});
}

TEST_CASE("a pointer to a struct's byte member keeps the space", "[nvrtc]") {
  CHECK(memory_instructions(R"(
    struct Record { float value; char mark; };
    __device__ __noinline__ void f(weft::GlobalPtr<Record> records, int i) {
      *weft::GlobalPtr<char>(&records[i].mark) = 1;
    })") == Instructions{"st.global.u8"});
}

TEST_CASE("mixing spaces does not compile", "[nvrtc]") {
  CHECK(does_not_compile("global = shared;", "no operator \"=\""));
  CHECK(does_not_compile("weft::GenericPtr<int> any = global;", "conversion"));
  CHECK(does_not_compile("global = raw;", "no operator \"=\""));
  CHECK(does_not_compile("(void)(global == shared);", "no operator \"==\""));
  CHECK(does_not_compile("global.in_space<weft::Space::shared>();", "two spaces"));
  CHECK(does_not_compile("*constant = 1;", "modifiable"));
  CHECK(does_not_compile("weft::GlobalPtr<const int>(global).as<int>();", "cast away const"));
  CHECK(does_not_compile("weft::load_read_only(shared);", "load_read_only"));
  CHECK(does_not_compile("view(1);", "one index for each axis"));
}

TEST_CASE("the header's types are plain, and stand the usual macros", "[nvrtc]") {
  const Module module = compile(R"(
    #define T float
    #define N 4
    #include <weft/kernel.cuh>
    #include "weft/ptr.cuh"
    static_assert(sizeof(weft::SharedPtr<T>) == 8 && __is_trivially_copyable(weft::GlobalPtr<T>));
    static_assert(sizeof(weft::View<T, N>) == 72 && __is_trivially_copyable(weft::View<T, N>));
    __global__ void k(weft::View<T, N> view, weft::GlobalPtr<void> anything) {})");
  CHECK(module.log().empty());
  CHECK(module.kernel("k").params().at(0).ndim == 4);
}

TEST_CASE("indices are checked only on request", "[nvrtc]") {
  const std::string source = R"(
    #include <weft/view.cuh>
    __global__ void k(weft::View<int, 1> view, int i) { view(i) = 0; })";
  CompileOptions checked;
  checked.compiler_options = {"-DWEFT_CHECK_BOUNDS"};
  CHECK_FALSE(contains(compile(source).ptx(), "__assertfail"));
  CHECK(contains(compile(source, checked).ptx(), "__assertfail"));
}

TEST_CASE("a view walks any strides", "[gpu][nvrtc]") {
  const Kernel gather = only_kernel(R"(
    __global__ void gather(weft::View<const int, 2> from, weft::View<int, 1> to, long* facts) {
      for (const auto i : weft::grid_stride(from.size())) to(i) = from.flat(i);
      if (weft::thread_index() == 0) {
        facts[0] = from.nbytes();
        facts[1] = from.at(2, 1);
        facts[2] = from.contains(2, 1) + 2 * from.contains(3, 0) + 4 * from.contains(0, -1);
      }
    })");
  const Array from = upload(counting<int>(6), {2, 3}).transpose()[Slice::every(-1)];
  const Array to = zeros<int>(device(), 12);
  const Array facts = zeros<std::int64_t>(device(), 3);
  gather(Launch::grid(2, 2), from, to[Slice::every(2)], facts);
  CHECK(holds<int>(to, {2, 0, 5, 0, 1, 0, 4, 0, 0, 0, 3, 0}));
  CHECK(holds<std::int64_t>(facts, {24, 3, 1}));
}

TEMPLATE_TEST_CASE("atomics count every thread", "[nvrtc]", std::int16_t, std::int32_t,
                   std::int64_t, float, double) {
  CompileOptions options;
  const std::string float_type = sizeof(TestType) == 4 ? "float" : "double";
  const std::string integer_type = std::string("weft::") + name(dtype_of<TestType>()) + "_t";
  options.compiler_options = {"-DELEMENT=" +
                              (std::is_integral_v<TestType> ? integer_type : float_type)};
  const Module module = compile(R"(
    #include <weft/kernel.cuh>
    using T = ELEMENT;
    __global__ void tally(weft::GlobalPtr<T> out) {
      const T mine = T(weft::thread_index() - 500);
      weft::atomic_add(out, 2);
      weft::atomic_min(out + 1, mine);
      weft::atomic_max(out + 2, mine);
      if (weft::atomic_compare_exchange(out + 3, 0, 7) == 0) weft::atomic_add(out + 4, 1);
      if (weft::atomic_exchange(out + 5, 9) == 0) weft::atomic_add(out + 4, 10);
    })",
                                options);
  const Array out = zeros<TestType>(device(), 6);
  CHECK(accepted([&] { module.kernel("tally")(Launch::grid(10, 100), out); }));
  if (on_gpu()) {
    CHECK(holds<TestType>(out, {2000, -500, 499, 7, 11, 9}));
  }
}

TEST_CASE("bit atomics, 16-bit floats, constant memory and read-only loads compute",
          "[gpu][nvrtc]") {
  const Kernel kernel = only_kernel(R"(
    __constant__ float k_weights[2] = {0.5f, 0.25f};
    __global__ void k(weft::GlobalPtr<unsigned> bits, weft::GlobalPtr<weft::float16> total,
                      weft::GlobalPtr<const float2> pair) {
      weft::atomic_or(bits, 1u << threadIdx.x);
      weft::atomic_and(bits + 1, ~(1u << threadIdx.x));
      weft::atomic_xor(bits + 2, 1u << threadIdx.x);
      const weft::ConstantPtr<float> weights(k_weights);
      const float2 value = weft::load_read_only(pair);
      weft::atomic_add(total, weft::float16(value.x * weights[threadIdx.x % 2] + value.y));
    })");
  const Array bits = upload<std::uint32_t>({0x100, 0xff, 0x5});
  const Array total = zeros(device(), {}, DType::float16);
  kernel(Launch::grid(1, 4), bits, total, upload<float>({4, 10}));
  CHECK(holds<std::uint32_t>(bits, {0x10f, 0xf0, 0xa}));
  CHECK(total.item<float>() == 46);
}

}  // namespace weft::test
