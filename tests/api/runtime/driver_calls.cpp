// What Weft asks of the CUDA driver at moments that a real GPU cannot be made to show.

#include <iostream>
#include <list>
#include <numeric>
#include <thread>

#include "tests/api/formats/dlpack_tensors.hpp"
#include "tests/api/launch/kernel_support.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/mock_driver.hpp"
#include "tests/support/pool.hpp"

namespace weft::test {
namespace {

// With no cache on disk, each miss takes as long as a compile.
std::string output_of(const char* program, const Arguments& arguments = {}) {
  Variables variables = on_mock_gpu();
  variables["WEFT_CACHE_SIZE"] = "0";
  variables["WEFT_FUSION"] = "0";  // results go unread
  const Finished child = run_child(program, variables, arguments);
  INFO(child.output);
  REQUIRE(child.status == 0);
  return child.output;
}

const ChildProgram k_miss_together("miss-together", [](const Arguments&) {
  const Array x = empty<int>(device(), 4);
  tell_mock("mock_print_calls");
  std::list<std::jthread> threads;
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&] { return x + 1; });
  }
  return 0;
});

const ChildProgram k_release_in_shortage("release-in-shortage", [](const Arguments&) {
  const Stream other = Stream::create(device());
  Array x = empty<int>(device(), 4);
  static_cast<void>(Access(x, AccessMode::read, other));
  tell_mock("mock_stay_busy", 5);
  tell_mock("mock_print_calls");
  const HeapShortage shortage;
  x.reset();
  return 0;
});

const ChildProgram k_delete_in_shortage("delete-in-shortage", [](const Arguments&) {
  const Stream consumer = Stream::create(device());
  Borrowed first = borrow(empty<int>(device(), 4), consumer);
  Borrowed second = borrow(empty<int>(device(), 100), consumer);
  first.reset();
  {
    const HeapShortage shortage;
    second.reset();
  }
  std::cout << bytes_in_use();
  return 0;
});

const ChildProgram k_upload("upload", [](const Arguments& arguments) {
  if (arguments.at(0) == "managed") {
    tell_mock("mock_manage_all_memory");
  }
  tell_mock("mock_print_calls");
  upload<int>({1, 2, 3});
  return 0;
});

const ChildProgram k_reuse_uploaded_memory("reuse-uploaded-memory", [](const Arguments&) {
  tell_mock("mock_copy_memory");
  // From many in one stage, by way of more than the stages hold, to copies on several threads.
  for (const auto& [size, count] :
       {std::pair{1, 3000}, {1025, 200}, {20'000, 120}, {300'001, 8}, {2'500'000, 2}}) {
    std::vector<int> values(size);
    std::vector<Array> arrays;
    for (int first = 0; first < count; ++first) {
      std::iota(values.begin(), values.end(), first);
      arrays.push_back(upload(values));
    }
    for (int first = 0; first < count; ++first) {
      std::iota(values.begin(), values.end(), first);
      if (arrays[first].to_vector<int>() != values) {
        std::cout << "upload " << first << " of size " << size << " is wrong";
        return 0;
      }
    }
  }
  return 0;
});

const ChildProgram k_rename_inputs("rename-inputs", [](const Arguments&) {
  const Array x = empty<float>(device(), 4);
  static_cast<void>(Expr("a*b + a", {"a", "b"})(x, x));
  static_cast<void>(Expr("__global__*asm + __global__", {"__global__", "asm"})(x, x));
  std::cout << kernel_cache_stats().compiled;
  return 0;
});

}  // namespace

TEST_CASE("threads that need one new kernel load it once", "[process][cpu][nvrtc]") {
  const std::string calls = output_of("miss-together");
  CHECK(occurrences(calls, "cuModuleLoadData") == 1);
  CHECK(occurrences(calls, "cuModuleUnload") == 0);
}

TEST_CASE("a release with no memory for an event waits for the streams that use the array",
          "[process][cpu][nvrtc][heap]") {
  CHECK(occurrences(output_of("release-in-shortage"), "cuStreamQuery") == 6);
}

TEST_CASE("an export that cannot be ordered after its consumer is never reused",
          "[process][cpu][nvrtc][heap]") {
  CHECK(output_of("delete-in-shortage") == "400");
}

TEST_CASE("uploads are right on a driver that reads memory as late as it may",
          "[process][cpu][nvrtc]") {
  CHECK(output_of("reuse-uploaded-memory").empty());
}

TEST_CASE("a small upload waits only for memory that queued work may write",
          "[process][cpu][nvrtc]") {
  CHECK(occurrences(output_of("upload", {"ordinary"}), "Synchronize") == 0);
  CHECK(occurrences(output_of("upload", {"managed"}), "Synchronize") == 1);
}

TEST_CASE("the names in a formula are no part of its kernel", "[process][cpu][nvrtc]") {
  CHECK(output_of("rename-inputs") == "1");
}

}  // namespace weft::test
