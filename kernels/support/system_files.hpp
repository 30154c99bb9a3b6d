// Reading the text files of /proc and /sys. One that is missing counts as empty.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft::impl {

// What follows `key` on the first line that holds it.
std::optional<std::string> text_after(const std::string& file, std::string_view key);
std::optional<uint64_t> number_after(const std::string& file, std::string_view key = "");

// The folders, each ending in '/', that may hold a controller's files for this process's control
// group and for its ancestors, in version 1 and 2 of cgroups.
std::vector<std::string> control_group_folders(std::string_view controller);

}  // namespace weft::impl
