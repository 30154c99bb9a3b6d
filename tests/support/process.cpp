#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <fstream>
#include <iterator>
#include <system_error>

namespace weft::test {
namespace {

constexpr const char* k_child_option = "--child";
constexpr unsigned k_child_seconds = 120;

std::map<std::string, int (*)(const Arguments&)>& child_programs() {
  static std::map<std::string, int (*)(const Arguments&)> programs;
  return programs;
}

std::filesystem::path this_program() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

std::vector<std::string> environment_with(const Variables& variables) {
  std::vector<std::string> entries;
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string entry = *each;
    if (!variables.contains(entry.substr(0, entry.find('=')))) {
      entries.push_back(entry);
    }
  }
  for (const auto& [name, value] : variables) {
    entries.push_back(std::string(name).append("=").append(value));
  }
  return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t i = 0; i < strings.size(); ++i) {
    pointers[i] = strings[i].data();
  }
  return pointers;
}

}  // namespace

ChildProgram::ChildProgram(const char* name, int (*body)(const Arguments&)) noexcept {
  child_programs()[name] = body;
}

Process::Process(const std::filesystem::path& program, const Arguments& arguments,
                 const Variables& variables) {
  Arguments words = arguments;
  words.insert(words.begin(), program);
  std::vector<std::string> environment = environment_with(variables);
  const std::string output = folder_.file("output");

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  const int failure =
      posix_spawn(&id_, program.c_str(), &actions, nullptr, null_terminated(words).data(),
                  null_terminated(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    throw std::system_error(failure, std::generic_category(), "starting " + program.string());
  }
}

Process::~Process() {
  if (id_ != 0) {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
}

Finished Process::wait() {
  int status = 0;
  while (waitpid(id_, &status, 0) < 0) {
    if (errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "waitpid");
    }
  }
  id_ = 0;
  std::ifstream output(folder_.file("output"));
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          {std::istreambuf_iterator<char>(output), {}}};
}

std::filesystem::path program_beside(const std::string& name) {
  return this_program().parent_path() / name;
}

Process start_child(const std::string& name, const Variables& variables,
                    const Arguments& arguments) {
  Arguments words{k_child_option, name};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return {this_program(), words, variables};
}

Finished run_child(const std::string& name, const Variables& variables,
                   const Arguments& arguments) {
  return start_child(name, variables, arguments).wait();
}

std::optional<int> run_as_child(const Arguments& command_line) {
  if (command_line.size() < 2 || command_line[0] != k_child_option) {
    return std::nullopt;
  }
  alarm(k_child_seconds);
  return child_programs().at(command_line[1])({command_line.begin() + 2, command_line.end()});
}

}  // namespace weft::test
