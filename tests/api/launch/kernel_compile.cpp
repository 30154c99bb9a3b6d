// Compiling and loading modules, and finding their kernels.

#include <sys/resource.h>

#include <iostream>
#include <string>
#include <vector>

#include "tests/api/launch/kernel_support.hpp"
#include "tests/support/process.hpp"

namespace weft::test {
namespace {

using Names = std::vector<std::string>;

CompileOptions for_architecture(int architecture) {
  CompileOptions options;
  options.architecture = architecture;
  return options;
}

const ChildProgram k_stack_limit("stack-limit", [](const Arguments&) {
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur = 4 << 20;
  setrlimit(RLIMIT_STACK, &limit);
  compile(k_saxpy);
  getrlimit(RLIMIT_STACK, &limit);
  std::cout << limit.rlim_cur;
  return 0;
});

}  // namespace

TEST_CASE("source compiles for a named architecture with no device", "[nvrtc]") {
  const int architecture = GENERATE(75, 90);
  const Module module = Module::compile(k_saxpy, for_architecture(architecture));
  CHECK(contains(module.ptx(), ".target sm_" + std::to_string(architecture)));
  CHECK(module.image().starts_with("\177ELF"));
  CHECK(module.log().empty());
  CHECK(module.kernel_names() == Names{"saxpy"});
  CHECK(module.kernel("saxpy").module().get() == module.get());
}

TEST_CASE("a GPU that is newer than NVRTC gets PTX, and one too old is refused", "[nvrtc]") {
  const Module module = Module::compile(k_saxpy, for_architecture(990));
  CHECK(module.image() == module.ptx());
  CHECK(fails([] { return Module::compile(k_saxpy, for_architecture(35)); }, {"35", "oldest"},
              ErrorCode::unsupported));
}

TEST_CASE("options, headers and instantiations reach the compiler", "[nvrtc]") {
  CompileOptions options;
  options.compiler_options = {"-DOFFSET=1000"};
  options.headers = {{"my/base.cuh", "#pragma once\nconstexpr int k_base = 234;"}};
  options.instantiations = {"put<int>", "&put<unsigned short>"};
  const Module module = compile(R"(
    #include "my/base.cuh"
    #include <my/base.cuh>
    template <class T> __global__ void put(T* out) { *out = OFFSET + k_base; })",
                                options);
  CHECK(contains(module.ptx(), "1234"));
  CHECK(module.kernel_names() == Names{"put<int>", "put<unsigned short>"});
  CHECK(module.kernel("put< int >").name() == "put<int>");
  CHECK(fails([&] { return module.kernel("put<long>"); }, {"put<long>", "instantiations"}));
}

TEST_CASE("parameters are read whatever the options", "[nvrtc]") {
  CompileOptions options;
  options.compiler_options = {GENERATE("--std=c++17", "--minimal", "-G", "-rdc=true",
                                       "-default-device", "--use_fast_math", "-arch=compute_75")};
  INFO(options.compiler_options[0]);
  CHECK(compile(k_saxpy, options).kernel("saxpy").params().at(0).dtype == DType::float32);
}

TEST_CASE("the log has the user's file names and lines", "[nvrtc]") {
  CompileOptions options;
  options.file_name = "blur.cu";
  options.headers = {{"broken.h", "\n\n\nnonsense;"}};
  CHECK(fails([&] { return compile("\n\n__global__ void k() { missing(); }", options); },
              {"WeftModule_Compile", "blur.cu(3)", "missing"}, ErrorCode::compile));
  CHECK(fails([&] { return compile("#include \"broken.h\"", options); }, {"broken.h(4)"},
              ErrorCode::compile));
  CHECK(contains(compile("\n__global__ void k() { int idle; }", options).log(), "blur.cu(2)"));

  options.instantiations = {"absent<int>"};
  CHECK(fails([&] { return compile(k_saxpy, options); }, {"absent"}, ErrorCode::compile));
}

TEST_CASE("options that cannot work are refused", "[nvrtc]") {
  const auto with_option = [](const char* option) {
    CompileOptions options;
    options.compiler_options = {option};
    return [options] { return compile(k_saxpy, options); };
  };
  CHECK(fails(with_option("--no-such-option"), {"--no-such-option"}, ErrorCode::compile));
  CHECK(fails(with_option("--pch"), {"precompiled"}));
  CHECK(fails(with_option("-dlto"), {"no PTX"}));

  CompileOptions options;
  options.headers = {{"weft/ptr.cuh", ""}};
  CHECK(fails([&] { return compile(k_saxpy, options); }, {"weft/ptr.cuh"}));
}

TEST_CASE("kernels are found by name, by overload and by symbol", "[nvrtc]") {
  const Module module = compile(R"(
    namespace heat { __global__ void step(float*) {} }
    __global__ void fill(int*) {}
    __global__ void fill(float*, int) {})");
  CHECK(module.kernel_names() == Names{"fill(float*, int)", "fill(int*)", "heat::step"});
  CHECK(module.kernel("fill(float *,int)").params().size() == 2);
  CHECK(module.kernel("_Z4fillPi").name() == "fill(int*)");
  CHECK(fails([&] { return module.kernel("fill"); }, {"overloaded", "fill(int*)"}));
  CHECK(fails([&] { return module.kernel("heat::stop"); }, {"heat::stop", "heat::step"}));
  CHECK(fails([] { return compile("").kernel("k"); }, {"no kernel"}));
}

TEST_CASE("a kernel outlives its module's handle", "[nvrtc]") {
  const Kernel kernel = compile(k_saxpy).kernel("saxpy");
  CHECK(contains(kernel.module().ptx(), "saxpy"));
}

TEST_CASE("compiling leaves the stack limit alone", "[nvrtc][process]") {
  CHECK(run_child("stack-limit", {{"WEFT_CACHE_SIZE", "0"}}).output == "4194304");
}

TEST_CASE("bad arguments to WeftModule_Compile are refused") {
  WeftModule* module = nullptr;
  WeftCompileOptions options{};
  options.struct_size = sizeof(options);
  CHECK(fails(WeftModule_Compile(nullptr, k_saxpy, nullptr, &module), {"device", "architecture"}));
  CHECK(fails(WeftModule_Compile(Device::cpu().get(), k_saxpy, nullptr, &module), {"WeftExpr"},
              ErrorCode::unsupported));
  options.architecture = -1;
  CHECK(fails(WeftModule_Compile(nullptr, k_saxpy, &options, &module), {"architecture", "-1"}));
  options.architecture = 90;
  CHECK(fails(WeftModule_Compile(nullptr, nullptr, &options, &module), {"source", "NULL"}));
  options.compiler_option_count = -1;
  CHECK(fails(WeftModule_Compile(nullptr, k_saxpy, &options, &module),
              {"compiler_option_count", "-1"}));
  options.compiler_option_count = 65537;
  CHECK(fails(WeftModule_Compile(nullptr, k_saxpy, &options, &module),
              {"compiler_option_count", "65536"}));
  CHECK(fails(WeftModule_Load(device().get(), k_saxpy, 1ULL << 32U, &module), {"4 GiB"}));
  options.compiler_option_count = 1;
  CHECK(fails(WeftModule_Compile(nullptr, k_saxpy, &options, &module), {"options", "NULL"}));
  const char* const no_text = nullptr;
  options.compiler_options = &no_text;
  CHECK(fails(WeftModule_Compile(nullptr, k_saxpy, &options, &module), {"options[0]", "NULL"}));
  CHECK(module == nullptr);
}

TEST_CASE("the getters of modules and kernels have sentinels", "[nvrtc]") {
  const Kernel kernel = only_kernel(k_saxpy);
  const int index = GENERATE(-1, 4);
  CHECK(WeftModule_GetKernelName(kernel.module().get(), index) == nullptr);
  CHECK(WeftKernel_GetParamName(kernel.get(), index) == nullptr);
  CHECK(WeftKernel_GetParamKind(kernel.get(), index) == 0);
  CHECK(WeftKernel_GetParamCount(nullptr) == 0);
  CHECK(WeftModule_GetPtx(reinterpret_cast<const WeftModule*>(kernel.get())) == nullptr);
}

TEST_CASE("parameter kinds and kernel attributes have names") {
  CHECK(param_kinds().back() == ParamKind::unknown);
  CHECK(name(ParamKind::structure) == std::string("struct"));
  CHECK(kernel_attributes().back() == KernelAttribute::max_dynamic_shared_nbytes);
  CHECK(name(KernelAttribute::registers) == std::string("registers"));
  CHECK(WeftParamKind_GetName(0) == nullptr);
  CHECK(WeftKernelAttribute_GetName(7) == nullptr);
}

TEST_CASE("an image that is cut short or is no image never reaches the driver", "[nvrtc]") {
  const std::string cubin = compile(k_saxpy).image();
  const auto load = [](const std::string& image) {
    return [image] { return Module::load(device(), image); };
  };
  for (const std::size_t nbytes : {std::size_t{8}, cubin.size() / 2, cubin.size() - 1}) {
    CHECK(fails(load(cubin.substr(0, nbytes)), {"cut short"}, ErrorCode::compile));
  }
  CHECK(fails(load(k_saxpy), {"not PTX", "WeftModule_Compile"}, ErrorCode::compile));
  CHECK(fails(load(""), {"not PTX"}, ErrorCode::compile));
  CHECK(accepted(load(cubin)));
}

TEST_CASE("loaded PTX and cubins run, checked by count and size", "[gpu][nvrtc]") {
  const Module compiled = compile(k_saxpy);
  const bool as_ptx = GENERATE(true, false);
  const Module loaded = Module::load(device(), as_ptx ? compiled.ptx() : compiled.image());
  CHECK(loaded.ptx().empty() != as_ptx);
  const Kernel saxpy = loaded.kernel("saxpy");
  REQUIRE(saxpy.params().size() == 4);
  CHECK(saxpy.params()[0].kind == ParamKind::unknown);
  CHECK(saxpy.params()[0].nbytes == 8);
  CHECK(saxpy.params()[3].nbytes == 4);

  const Array x = upload<float>({1, 2, 3});
  const Array y = upload<float>({10, 20, 30});
  CHECK(fails([&] { saxpy(Launch::over(3), x, y, 2.0F); }, {"nargs is 3", "takes 4"}));
  CHECK(fails([&] { saxpy(Launch::over(3), x, y, 2.0, 3); }, {"args[2]", "4 bytes", "float64"}));
  CHECK(fails([&] { saxpy(Launch::over(3), x, y, x, 3); }, {"args[2]", "is an array"}));
  saxpy(Launch::over(3), x, y, 2.0F, 3);
  CHECK(holds<float>(y, {12, 24, 36}));
}

TEST_CASE("code that the GPU cannot load is an error, and harms nothing", "[gpu][nvrtc]") {
  CHECK(fails([] { return Module::load(device(), ".version 8.0\n.target sm_75\nnonsense"); },
              {"WeftModule_Load", "line 3"}, ErrorCode::compile));

  const int other = device().compute_capability() / 10 == 7 ? 90 : 75;
  const Kernel foreign = Module::compile(k_saxpy, for_architecture(other)).kernel("saxpy");
  const Array x = upload<float>({1});
  CHECK(fails([&] { foreign(Launch::over(1), x, x, 1, 1); }, {"cuda:"}, ErrorCode::compile));
  CHECK(holds<float>(x + x, {2}));
}

}  // namespace weft::test
