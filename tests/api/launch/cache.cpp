// The kernel cache on disk. It reads its variables at each compile, so most cases stay in process.

#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <list>
#include <optional>

#include "tests/api/launch/kernel_support.hpp"
#include "tests/support/process.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;

class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* before = std::getenv(name)) {
      before_ = before;
    }
    setenv(name, value.c_str(), 1);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> before_;
};

/** Until the end of the scope, permissions bind this thread even if it is root's. */
class Unprivileged {
 public:
  Unprivileged() {
    REQUIRE(syscall(SYS_capget, &header_, before_.data()) == 0);
    auto without = before_;
    without[0].effective = 0;
    REQUIRE(syscall(SYS_capset, &header_, without.data()) == 0);
  }
  Unprivileged(const Unprivileged&) = delete;
  Unprivileged& operator=(const Unprivileged&) = delete;
  ~Unprivileged() { syscall(SYS_capset, &header_, before_.data()); }

 private:
  __user_cap_header_struct header_{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> before_{};
};

// With no parameters to read, it makes exactly one entry.
std::string source_storing(const std::string& value) {
  return "__device__ int answer; __global__ void k() { answer = " + value + "; }";
}

// "compiled" or "read", if the module stores `value`.
std::string origin(int value, const std::string& source, const CompileOptions& options = {}) {
  const KernelCacheStats before = kernel_cache_stats();
  const Module module = compile(source, options);
  const KernelCacheStats after = kernel_cache_stats();
  if (!contains(module.ptx(), std::to_string(value)) || !module.image().starts_with("\177ELF")) {
    return "wrong code";
  }
  if (after.compiled + after.read_from_disk != before.compiled + before.read_from_disk + 1) {
    return "miscounted";
  }
  return after.compiled > before.compiled ? "compiled" : "read";
}

std::string origin(int value) {
  return origin(value, source_storing(std::to_string(value)));
}

std::vector<fs::path> entries_in(const fs::path& folder) {
  std::vector<fs::path> entries;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (contains(file.filename(), ".kernel")) {
      entries.push_back(file);
    }
  }
  return entries;
}

std::string read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

struct FreshCache {
  TempFolder temp;
  fs::path folder = temp.path() / "made" / "cache";
  ScopedVariable folder_variable{"WEFT_CACHE_DIR", folder};
  ScopedVariable size_variable{"WEFT_CACHE_SIZE", ""};
};

const ChildProgram k_compile("compile-cached", [](const Arguments&) {
  std::cout << origin(111'001);
  return 0;
});

}  // namespace

TEST_CASE_METHOD(FreshCache, "a second compile is read from a private folder", "[nvrtc]") {
  CHECK(origin(111'001) == "compiled");
  CHECK(origin(111'001) == "read");
  CHECK(fs::status(folder).permissions() == fs::perms::owner_all);
  REQUIRE(entries_in(folder).size() == 1);
  CHECK(fs::status(entries_in(folder)[0]).permissions() ==
        (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE_METHOD(FreshCache, "a module from the cache has all its parts", "[nvrtc]") {
  CompileOptions options;
  options.instantiations = {"k<float>"};
  const char* source = "template <class T> __global__ void k(const T* x) { int idle; }";
  const Module first = compile(source, options);
  const std::uint64_t compiled = kernel_cache_stats().compiled;
  const Module second = compile(source, options);
  CHECK(kernel_cache_stats().compiled == compiled);
  CHECK(second.image() == first.image());
  CHECK(second.ptx() == first.ptx());
  CHECK(contains(second.log(), "idle"));
  CHECK(second.kernel("k<float>").params().at(0).dtype == DType::float32);
}

TEST_CASE_METHOD(FreshCache, "a change to anything in the request compiles again", "[nvrtc]") {
  const std::string source = "#include \"base.h\"\n" + source_storing("BASE + EXTRA");
  CompileOptions options;
  options.headers = {{"base.h", "#define BASE 111000"}};
  options.compiler_options = {"-DEXTRA=1"};
  CHECK(origin(111'001, source, options) == "compiled");
  CHECK(origin(111'001, source, options) == "read");
  options.headers["base.h"] = "#define BASE 222000";
  CHECK(origin(222'001, source, options) == "compiled");
  options.compiler_options = {"-DEXTRA=2"};
  CHECK(origin(222'002, source, options) == "compiled");
  options.architecture = on_gpu() && device().compute_capability() == 80 ? 75 : 80;
  CHECK(origin(222'002, source, options) == "compiled");
  options.instantiations = {"k"};
  CHECK(origin(222'002, source, options) == "compiled");
  options.file_name = "other.cu";
  CHECK(origin(222'002, source, options) == "compiled");
}

TEST_CASE_METHOD(FreshCache, "an edit to a header on disk is never missed", "[nvrtc]") {
  const std::string header = temp.file("value.h");
  std::string include;
  CompileOptions options;
  SECTION("on the include path") {
    include = "#include \"value.h\"\n";
    options.compiler_options = {"-I" + temp.path().string()};
  }
  SECTION("included by an option") {
    options.compiler_options = {"--pre-include=" + header};
  }
  SECTION("by its whole path, from another header") {
    include = "#include <outer.h>\n";
    options.headers = {{"outer.h", "#  include \"" + header + "\""}};
  }
  SECTION("through a macro") {
    include = "#include HEADER\n";
    options.compiler_options = {"-DHEADER=<" + header + ">"};
  }
  for (const int value : {111'001, 111'002}) {
    std::ofstream(header) << "#define VALUE " << value << '\n';
    CHECK(origin(value, include + source_storing("VALUE"), options) == "compiled");
  }
}

TEST_CASE_METHOD(FreshCache, "a damaged entry is compiled again and replaced", "[nvrtc]") {
  origin(111'002);
  const std::string of_another_key = read_file(entries_in(folder).at(0));
  fs::remove_all(folder);
  origin(111'001);
  const fs::path entry = entries_in(folder).at(0);
  const std::string whole = read_file(entry);

  std::vector<std::string> damaged{"", whole.substr(0, whole.size() / 2),
                                   whole.substr(0, whole.size() - 1), whole + "x", of_another_key};
  for (const std::size_t at : {std::size_t{0}, whole.size() / 2, whole.size() - 1}) {
    damaged.emplace_back(whole)[at] ^= 1;
  }
  for (const std::string& bytes : damaged) {
    std::ofstream(entry, std::ios::binary) << bytes;
    CHECK(origin(111'001) == "compiled");
    CHECK(origin(111'001) == "read");
  }
}

TEST_CASE_METHOD(FreshCache, "a folder that others can write is not used", "[nvrtc]") {
  origin(111'001);
  fs::permissions(folder, GENERATE(fs::perms::group_write, fs::perms::others_write),
                  fs::perm_options::add);
  CHECK(origin(111'001) == "compiled");
  CHECK(origin(111'002) == "compiled");
  CHECK(entries_in(folder).size() == 1);
}

TEST_CASE_METHOD(FreshCache, "an entry that others can write is not believed", "[nvrtc]") {
  origin(111'001);
  fs::permissions(entries_in(folder).at(0), fs::perms::others_write, fs::perm_options::add);
  CHECK(origin(111'001) == "compiled");
  CHECK(origin(111'001) == "read");
}

TEST_CASE_METHOD(FreshCache, "another user's folder or entry is not used", "[nvrtc][root]") {
  constexpr uid_t k_nobody = 65534;
  origin(111'001);
  const fs::path given_away = GENERATE(true, false) ? folder : entries_in(folder).at(0);
  REQUIRE(chown(given_away.c_str(), k_nobody, k_nobody) == 0);
  CHECK(origin(111'001) == "compiled");
}

TEST_CASE_METHOD(FreshCache, "the names of the folder and the source are only names", "[nvrtc]") {
  const fs::path odd = temp.path() / "a b; $(c) 'd' \"e\"\n*";
  const ScopedVariable variable("WEFT_CACHE_DIR", odd);
  CompileOptions options;
  options.file_name = "k\"\n#error not source\n.cu";
  CHECK(origin(111'001, source_storing("111001"), options) == "compiled");
  CHECK(origin(111'001, source_storing("111001"), options) == "read");
  CHECK(entries_in(odd).size() == 1);
}

TEST_CASE_METHOD(FreshCache, "a cache that cannot be written still gives the result", "[nvrtc]") {
  origin(111'001);
  SECTION("a read-only folder") {
    fs::permissions(folder, fs::perms::owner_read | fs::perms::owner_exec);
    const Unprivileged as_any_user;
    CHECK(origin(111'001) == "read");
    CHECK(origin(111'002) == "compiled");
    CHECK(origin(111'002) == "compiled");
    CHECK(entries_in(folder).size() == 1);
    fs::permissions(folder, fs::perms::owner_all);
  }
  SECTION("a file in the folder's place") {
    fs::remove_all(folder);
    std::ofstream(folder) << "mine";
    CHECK(origin(111'001) == "compiled");
    CHECK(read_file(folder) == "mine");
  }
  SECTION("a folder in the entry's place") {
    const fs::path entry = entries_in(folder).at(0);
    fs::remove(entry);
    fs::create_directory(entry);
    CHECK(origin(111'001) == "compiled");
    CHECK(entries_in(folder).size() == 1);
  }
}

TEST_CASE_METHOD(FreshCache, "a size of 0 turns the cache off", "[nvrtc]") {
  const ScopedVariable size("WEFT_CACHE_SIZE", "0");
  CHECK(origin(111'001) == "compiled");
  CHECK(origin(111'001) == "compiled");
  CHECK_FALSE(fs::exists(folder));
}

TEST_CASE_METHOD(FreshCache, "a full cache drops what was used longest ago", "[nvrtc]") {
  const ScopedVariable size("WEFT_CACHE_SIZE", "64K");
  origin(111'000);
  std::ofstream(folder / "notes.txt") << "mine";
  for (int value = 111'001; value <= 111'020; ++value) {
    origin(value);
    CHECK(origin(111'000) == "read");
    std::uintmax_t total = 0;
    for (const fs::path& entry : entries_in(folder)) {
      total += fs::file_size(entry);
    }
    CHECK(total <= 65'536);
  }
  CHECK(origin(111'020) == "read");
  CHECK(origin(111'001) == "compiled");
  CHECK(read_file(folder / "notes.txt") == "mine");
}

TEST_CASE_METHOD(FreshCache, "the folder defaults to the user's caches", "[nvrtc]") {
  const ScopedVariable unset("WEFT_CACHE_DIR", "");
  const ScopedVariable home("HOME", temp.path());
  const bool has_xdg = GENERATE(true, false);
  const ScopedVariable caches("XDG_CACHE_HOME", has_xdg ? temp.file("xdg") : "");
  origin(111'001);
  CHECK(entries_in(temp.path() / (has_xdg ? "xdg" : ".cache") / "weft").size() == 1);
}

TEST_CASE_METHOD(FreshCache, "eight processes fill a cold cache at once", "[nvrtc][process]") {
  struct Child {
    Process process = start_child("compile-cached", {{"WEFT_DEVICE", "cpu"}});
  };
  std::list<Child> children(8);
  for (Child& child : children) {
    const std::string output = child.process.wait().output;
    INFO(output);
    CHECK((output == "compiled" || output == "read"));
  }
  CHECK(entries_in(folder).size() == 1);
  CHECK(Child().process.wait().output == "read");
}

}  // namespace weft::test
