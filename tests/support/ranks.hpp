// Running one function as several ranks: threads on the CPU device, and processes on GPUs. Ranks
// meet through files, and NCCL is kept to the loopback interface.
#pragma once

#include <weft/comm.hpp>

#include "tests/support/expect.hpp"
#include "tests/support/process.hpp"

namespace weft::test {

class Rank {
 public:
  Rank(int own_number, int rank_count, std::filesystem::path folder);

  /** Returns when every rank has called it as often. */
  void meet();
  /** A new communicator of all the ranks, which must all call this. */
  Comm connect(double timeout_seconds = 0);
  /** Makes a new id on rank 0 and gives it to all. Every rank must call it. */
  Comm::Id share_id();

  const int number;
  const int size;

 private:
  std::filesystem::path folder_;
  int meetings_ = 0;
};

/** Runs `body` as the ranks that on_ranks() asked of this child program, and gives its status. */
int run_ranks(const Arguments& arguments, void (*body)(Rank&));

/** Whether every rank of a ChildProgram that calls run_ranks() ends well and prints nothing. */
Outcome on_ranks(const std::string& program, int size);

/** Call it before this process first uses NCCL. */
void keep_nccl_on_loopback();

}  // namespace weft::test
