#include "kernels/cuda/jit/compiler.hpp"

#include <atomic>
#include <cstring>
#include <optional>

#include "kernels/cuda/jit/disk_cache.hpp"
#include "kernels/cuda/jit/embedded_headers.hpp"
#include "kernels/cuda/jit/nvrtc.hpp"
#include "kernels/support/digest.hpp"
#include "kernels/support/error.hpp"
#include "kernels/support/log.hpp"

namespace weft::impl::cuda {
namespace {

// Raise it when encode() changes.
constexpr uint64_t k_entry_format = 1;

std::atomic<uint64_t> compiled_count{0};
std::atomic<uint64_t> read_count{0};

// Whether the text may include, or test for, a file by its absolute path. A macro in the place of
// the name may stand for one.
bool may_name_absolute_path(std::string_view text) {
  constexpr std::string_view k_word = "include";
  for (size_t at = text.find(k_word); at != std::string_view::npos;
       at = text.find(k_word, at + 1)) {
    std::string_view before = text.substr(0, at);
    before = before.substr(0, before.find_last_not_of(" \t") + 1);
    if (!before.ends_with('#') && !before.ends_with("__has_") && !before.ends_with("*/") &&
        !before.ends_with("\\\n")) {
      continue;
    }
    std::string_view name = text.substr(at + k_word.size());
    name.remove_prefix(std::min(name.find_first_not_of(" \t("), name.size()));
    if (name.size() < 2 || (name[0] != '"' && name[0] != '<') || name[1] == '/') {
      return true;
    }
  }
  return false;
}

// NVRTC does not say which files it read, so no key can cover them.
bool may_read_files(const CompileRequest& request) {
  return has_option(request, {"-I", "--include-path", "-include", "--pre-include"}) ||
         may_name_absolute_path(request.source.text) ||
         std::ranges::any_of(request.headers, may_name_absolute_path, &NamedSource::text);
}

Digest digest_embedded_headers() {
  Hasher hasher;
  for (const EmbeddedHeader& header : embedded_headers()) {
    hasher.add(header.name).add(header.text);
  }
  return hasher.digest();
}

Digest cache_key(const CompileRequest& request) {
  static const Digest embedded = digest_embedded_headers();
  Hasher key;
  key.add(nvrtc_identity().digest).add(k_entry_format).add(embedded);
  key.add(request.source.name).add(request.source.text).add(request.headers.size());
  for (const NamedSource& header : request.headers) {
    key.add(header.name).add(header.text);
  }
  for (const auto& list : {nvrtc_options(request), request.name_expressions}) {
    key.add(list.size());
    for (const std::string& item : list) {
      key.add(item);
    }
  }
  return key.digest();
}

std::vector<std::string*> fields_of(CompiledModule& module) {
  std::vector<std::string*> fields{&module.image, &module.ptx, &module.log};
  for (std::string& name : module.lowered_names) {
    fields.push_back(&name);
  }
  return fields;
}

// Each field, after its size.
std::string encode(CompiledModule module) {
  std::string bytes;
  for (const std::string* field : fields_of(module)) {
    const uint64_t size = field->size();
    bytes.append(reinterpret_cast<const char*>(&size), sizeof(size)).append(*field);
  }
  return bytes;
}

std::optional<CompiledModule> decode(std::string_view bytes, size_t name_count) {
  CompiledModule module;
  module.lowered_names.resize(name_count);
  for (std::string* field : fields_of(module)) {
    uint64_t size = 0;
    if (bytes.size() < sizeof(size)) {
      return std::nullopt;
    }
    std::memcpy(&size, bytes.data(), sizeof(size));
    bytes.remove_prefix(sizeof(size));
    if (bytes.size() < size) {
      return std::nullopt;
    }
    *field = bytes.substr(0, size);
    bytes.remove_prefix(size);
  }
  return module;
}

CompiledModule compile_afresh(const CompileRequest& request) {
  const LogTimer timer(LogTopic::compile);
  CompiledModule module = run_nvrtc(request);
  write_log(LogTopic::compile, request.source.name, " for sm_", request.architecture, ", ", timer);
  compiled_count += request.names_only ? 0 : 1;
  return module;
}

std::optional<CompiledModule> read_entry(const DiskCache& cache, const Digest& key,
                                         const CompileRequest& request) {
  const std::optional<std::string> entry = cache.read(key);
  auto module = entry ? decode(*entry, request.name_expressions.size()) : std::nullopt;
  if (module) {
    read_count += request.names_only ? 0 : 1;
    write_log(LogTopic::cache, request.source.name, ", from disk");
  }
  return module;
}

}  // namespace

std::optional<CompiledModule> read_compiled(const CompileRequest& request,
                                            const CacheSettings& settings) {
  if (may_read_files(request)) {
    return std::nullopt;
  }
  const Digest key = cache_key(request);
  return read_entry(DiskCache(settings), key, request);
}

CompiledModule compile(const CompileRequest& request, const CacheSettings& settings) {
  if (may_read_files(request)) {
    return compile_afresh(request);
  }
  const Digest key = cache_key(request);
  const DiskCache cache(settings);
  if (auto module = read_entry(cache, key, request)) {
    return std::move(*module);
  }
  CompiledModule module = compile_afresh(request);
  ignoring_errors([&] { cache.write(key, encode(module)); });
  return module;
}

CompilerStats compiler_stats() {
  return {.compiled = compiled_count, .read_from_disk = read_count};
}

std::string describe_compiler() {
  return nvrtc_identity().description;
}

}  // namespace weft::impl::cuda
