#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <iostream>
#include <iterator>
#include <string>
#include <thread>

#include "tests/api/formats/npy_files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/sanitizer.hpp"
#include "tests/support/temp_folder.hpp"
#include "tests/support/test.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;

std::string saved(const Array& x) {
  const TempFolder folder;
  save(x, folder.file("x.npy"));
  return read_file(folder.file("x.npy"));
}

// As numpy.save writes a small header.
std::string numpy_file(std::string text, const std::string& data) {
  constexpr std::size_t k_header_bytes = 128;
  text.resize(k_header_bytes - npy_file("").size(), ' ');
  return npy_file(text, data);
}

Array round_trip(const Array& x) {
  const TempFolder folder;
  save(x, folder.file("x.npy"));
  return load(device(), folder.file("x.npy"));
}

std::ptrdiff_t file_count(const TempFolder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), fs::directory_iterator());
}

int print_failure(const Array& x, const std::string& path) {
  const Outcome outcome = fails([&] { save(x, path); }, {"cannot write"}, ErrorCode::io);
  std::cout << outcome.problem;
  return outcome ? 0 : 1;
}

const ChildProgram k_full_disk("npy-full-disk", [](const Arguments& arguments) {
  const Array x = upload(counting<int>(100000));
  const rlimit limit{4096, 4096};
  const bool is_limited =
      std::signal(SIGXFSZ, SIG_IGN) != SIG_ERR && setrlimit(RLIMIT_FSIZE, &limit) == 0;
  return is_limited ? print_failure(x, arguments.at(0)) : 2;
});

const ChildProgram k_ordinary_user("npy-ordinary-user", [](const Arguments& arguments) {
  // Root may write to any file.
  constexpr uid_t k_nobody = 65534;
  return geteuid() != 0 || seteuid(k_nobody) == 0 ? print_failure(scalar(1), arguments.at(0)) : 2;
});

}  // namespace

TEST_CASE("a saved npy file has the bytes that NumPy writes") {
  const auto values = counting<std::int16_t>(6);
  const Array x = upload(values, {2, 3});
  CHECK(saved(x) == numpy_file(dictionary("<i2", "(2, 3)"), bytes_of(values)));
  CHECK(saved(x.transpose()) == numpy_file(dictionary("<i2", "(3, 2)", "True"), bytes_of(values)));
  CHECK(saved(x.reshape({6, 1})) == numpy_file(dictionary("<i2", "(6, 1)"), bytes_of(values)));
  CHECK(saved(upload<bool>({true, false})) == numpy_file(dictionary("|b1", "(2,)"), {1, 0}));
  CHECK(saved(zeros<float>(device(), {0, 3})) == numpy_file(dictionary("<f4", "(0, 3)"), ""));
  CHECK(saved(scalar(2.5)) == numpy_file(dictionary("<f8", "()"), bytes_of<double>({2.5})));
}

TEST_CASE("npy data starts at a multiple of 64 bytes at every rank") {
  for (int rank = 0; rank <= 32; ++rank) {
    const Array x = upload<std::uint8_t>({7}, std::vector<int>(rank, 1));
    CHECK(saved(x).size() % 64 == 1);
    CHECK(same(round_trip(x), x));
  }
}

TEST_CASE("every dtype but bfloat16 is saved as npy") {
  const Array x = upload(counting<int>(24), {2, 3, 4});
  for (const DType dtype : dtypes()) {
    if (dtype != DType::bfloat16) {
      CHECK(same(round_trip(x.cast(dtype)), x.cast(dtype)));
    }
  }
  const TempFolder folder;
  CHECK(fails([&] { save(x.cast(DType::bfloat16), folder.file("x.npy")); },
              {"WeftArray_SaveNpy", "bfloat16", "cast", "float32"}, ErrorCode::unsupported));
  CHECK(file_count(folder) == 0);
}

TEST_CASE("any view is saved as npy") {
  const Array x = upload(counting<float>(24), {2, 3, 4});
  for (const Array& view :
       {x.transpose(), x.permute({1, 0, 2}), x(1, 2, 3), x(Slice(), Slice::every(-2)),
        x[1].broadcast_to({5, 3, 4}), x.sliding_window(2), x[Slice(1, 1)]}) {
    CHECK(same(round_trip(view), view));
  }
}

TEST_CASE("a large view is saved with no whole copy", "[large]") {
  const Shape shape = GENERATE(Shape(7000003), Shape(3, 2200001), Shape(2200001, 3));
  const Array view = upload(noise<std::int32_t>(size_of(shape)), shape)[Slice::every(-1)];
  const TempFolder folder;
  device().reset_pool_peak();
  const std::uint64_t before = device().pool_stats().peak;
  save(view, folder.file("x.npy"));
  CHECK(device().pool_stats().peak - before < view.nbytes() / 2);
  CHECK(same(load(device(), folder.file("x.npy")), view));
}

TEST_CASE("saving replaces exactly the given path, and keeps its permissions") {
  const TempFolder folder;
  const std::string path = folder.file(std::string(255, 'n'));
  write_file(path, std::string(1000, 'x'));
  const fs::perms fresh = fs::status(path).permissions();
  const fs::perms chosen = fs::perms::owner_all | fs::perms::group_write;
  fs::permissions(path, chosen);

  const Array x = upload<int>({1, 2});
  save(x, path);
  CHECK(read_file(path) == saved(x));
  CHECK(fs::status(path).permissions() == chosen);
  CHECK(file_count(folder) == 1);

  save(x, folder.file("new.npy"));
  CHECK(fs::status(folder.file("new.npy")).permissions() == fresh);
}

TEST_CASE("saving through symbolic links keeps them") {
  const TempFolder folder;
  fs::create_directory(folder.file("inner"));
  fs::create_symlink("inner/second", folder.file("first"));
  fs::create_symlink("../target.npy", folder.file("inner/second"));
  for (const int value : {1, 2}) {  // The target is absent the first time.
    save(upload<int>({value}), folder.file("first"));
    CHECK(fs::is_symlink(folder.file("first")));
    CHECK(fs::is_symlink(folder.file("inner/second")));
    CHECK(holds<int>(load(device(), folder.file("target.npy")), {value}));
  }
}

TEST_CASE("a failed save leaves the older file and nothing else", "[process]") {
  const TempFolder folder;
  const std::string path = folder.file("x.npy");
  write_file(path, "older");
  Finished child;
  SECTION("when a write fails") {
    child = run_child("npy-full-disk", {}, {path});
  }
  SECTION("when the file is write-protected") {
    fs::permissions(folder.path(), fs::perms::all);
    fs::permissions(path, fs::perms::owner_read);
    child = run_child("npy-ordinary-user", {k_no_leak_check}, {path});
  }
  CAPTURE(child.output);
  CHECK(child.status == 0);
  CHECK(read_file(path) == "older");
  CHECK(file_count(folder) == 1);
}

TEST_CASE("only a regular file is replaced by a save") {
  const TempFolder folder;
  REQUIRE(mkfifo(folder.file("pipe").c_str(), 0600) == 0);
  fs::create_symlink("loop", folder.file("loop"));
  const auto refused = [](const std::string& path, const std::string& cause) {
    return fails([&] { save(scalar(1), path); }, {path, cause}, ErrorCode::io);
  };
  CHECK(refused(folder.file("pipe"), "a pipe"));
  CHECK(refused(folder.path(), "directory"));
  CHECK(refused(folder.file("loop"), "cannot reach"));
  CHECK(refused(folder.file("absent/x.npy"), "cannot create"));
  CHECK(refused("", "cannot reach"));
  CHECK(fails(WeftArray_SaveNpy(scalar(1).get(), nullptr), {"path", "NULL"}));
  CHECK(fs::is_fifo(folder.file("pipe")));
  CHECK(file_count(folder) == 2);
}

TEST_CASE("a save cannot be captured") {
  const TempFolder folder;
  const Stream stream = Stream::create(device());
  const Array x = zeros<int>(stream, 3);
  CHECK(fails([&] { capture(stream, [&] { save(x, folder.file("x.npy")); }); }, {"captur"}));
  CHECK(file_count(folder) == 0);
}

TEST_CASE("threads that save to one path leave one whole file", "[threaded]") {
  const TempFolder folder;
  {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int value = 1; value <= 4; ++value) {
      threads.emplace_back([&folder, x = upload(std::vector<int>(100000, value))] {
        save(x, folder.file("x.npy"));
      });
    }
  }
  const Array x = load(device(), folder.file("x.npy"));
  CHECK(holds(x, std::vector<int>(100000, x[0].item<int>())));
  CHECK(file_count(folder) == 1);
}

}  // namespace weft::test
