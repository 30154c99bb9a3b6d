#include "kernels/support/system_files.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "kernels/support/text.hpp"

namespace weft::impl {
namespace {

constexpr size_t k_longest_line = 8192;

// Calls visit(line) until it returns true.
template <class Visit>
void find_line(const std::string& file, const Visit& visit) {
  std::ifstream lines(file);
  // With room enough, getline() cannot take a lack of memory for the end of the file.
  std::string line;
  line.reserve(k_longest_line);
  while (std::getline(lines, line) && !visit(std::string_view(line))) {
  }
}

// Removes the first field, and returns it.
std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

std::string_view field_at(std::string_view text, int index) {
  for (; index > 0; --index) {
    take_field(text, ' ');
  }
  return take_field(text, ' ');
}

bool is_listed(std::string_view name, std::string_view list) {
  while (!list.empty()) {
    if (take_field(list, ',') == name) {
      return true;
    }
  }
  return false;
}

// Adds the folder of a group that is `path` below a mount point, and those above it.
void add_folders(std::string_view mount_point, std::string_view path,
                 std::vector<std::string>& folders) {
  for (size_t end = path.size(); end != std::string_view::npos; end = path.rfind('/')) {
    path = path.substr(0, end);
    std::string folder = text_of(mount_point, path, '/');
    if (!path.ends_with('/') && std::ranges::find(folders, folder) == folders.end()) {
      folders.push_back(std::move(folder));
    }
  }
}

// `controller` is empty for version 2, whose one hierarchy has them all.
void add_hierarchy(std::string_view controller, std::string_view group,
                   std::vector<std::string>& folders) {
  add_folders(text_of("/sys/fs/cgroup", controller.empty() ? "" : "/", controller), group, folders);
  // It may be mounted elsewhere, and a container may see only a part of it.
  find_line("/proc/self/mountinfo", [&](std::string_view line) {
    const std::string_view details = line.substr(std::min(line.find(" - "), line.size()));
    const std::string_view root = field_at(line, 3);
    const bool has_controller =
        controller.empty()
            ? details.starts_with(" - cgroup2 ")
            : details.starts_with(" - cgroup ") && is_listed(controller, field_at(details, 4));
    if (has_controller && (root == "/" || text_of(group, '/').starts_with(text_of(root, '/')))) {
      add_folders(field_at(line, 4), group.substr(root == "/" ? 0 : root.size()), folders);
    }
    return false;
  });
}

}  // namespace

std::optional<std::string> text_after(const std::string& file, std::string_view key) {
  std::optional<std::string> text;
  find_line(file, [&](std::string_view line) {
    if (const size_t at = line.find(key); at != std::string_view::npos) {
      text = line.substr(at + key.size());
    }
    return text.has_value();
  });
  return text;
}

std::optional<uint64_t> number_after(const std::string& file, std::string_view key) {
  const std::string text = text_after(file, key).value_or("");
  char* end = nullptr;
  const uint64_t number = std::strtoull(text.c_str(), &end, 10);
  return end != text.c_str() ? std::optional(number) : std::nullopt;
}

std::vector<std::string> control_group_folders(std::string_view controller) {
  std::vector<std::string> folders;
  // Such as "3:cpu,cpuacct:/group", or "0::/group" in version 2.
  find_line("/proc/self/cgroup", [&](std::string_view line) {
    take_field(line, ':');
    const std::string_view controllers = take_field(line, ':');
    if (controllers.empty() || is_listed(controller, controllers)) {
      add_hierarchy(controllers.empty() ? "" : controller, line, folders);
    }
    return false;
  });
  return folders;
}

}  // namespace weft::impl
