// Running code in a fresh process: for exit, fork, faults and environment variables. The test
// program starts itself again, so it needs no other file. Tag such cases `[process]`.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/temp_folder.hpp"

namespace weft::test {

using Arguments = std::vector<std::string>;

/** Variables to set on top of this process's own. */
using Variables = std::map<std::string, std::string>;

/** Registers a function that run_child() can run as a program's main(). It returns the exit status,
 *  and cannot use Catch2's assertions; an exception is printed and gives status 1.
 *
 *      const ChildProgram k_greet("greet", [](const Arguments&) { std::cout << "hi"; return 0; });
 */
struct ChildProgram {
  ChildProgram(const char* name, int (*body)(const Arguments&)) noexcept;
};

struct Finished {
  int status = 0;      // The exit status, or 128 plus the signal that ended the process.
  std::string output;  // Standard output and standard error together.
};

/** A running program. It is killed if it has not been waited for by the end of the scope. */
class Process {
 public:
  Process(const std::filesystem::path& program, const Arguments& arguments,
          const Variables& variables = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  Finished wait();

 private:
  TempFolder folder_;
  pid_t id_ = 0;
};

/** A program in the folder of this one. */
std::filesystem::path program_beside(const std::string& name);

/** Starts a ChildProgram. It is ended by SIGALRM if it takes more than two minutes. */
Process start_child(const std::string& name, const Variables& variables = {},
                    const Arguments& arguments = {});

/** Starts a ChildProgram and waits for it. */
Finished run_child(const std::string& name, const Variables& variables = {},
                   const Arguments& arguments = {});

/** For main(): if the command line came from start_child(), runs that program. */
std::optional<int> run_as_child(const Arguments& command_line);

}  // namespace weft::test
