// The few calls of weft::Comm that the example needs, made with MPI on the memory of CPU arrays.
// Work on the CPU device is done when its call returns, so there is nothing to wait for.
#pragma once

#include <mpi.h>

#include <climits>
#include <cstdint>
#include <stdexcept>
#include <vector>
#include <weft/weft.hpp>

// Every array must be contiguous.
class MpiComm {
 public:
  MpiComm() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  // For a 0-d array.
  [[nodiscard]] weft::Array all_gather(const weft::Array& x) const {
    weft::Array all = weft::empty(x.stream(), size_, x.dtype());
    MPI_Allgather(x.data(), 1, element_of(x), all.data(), 1, element_of(x), MPI_COMM_WORLD);
    return all;
  }

  // For a 0-d array.
  [[nodiscard]] weft::Array all_reduce(weft::Reduction reduction, const weft::Array& x) const {
    return weft::reduce(reduction, all_gather(x));
  }

  [[nodiscard]] static weft::Array send_recv(const weft::Array& x, int to, int from) {
    weft::Array received = weft::zeros_like(x);
    const int count = narrow(x.size());
    MPI_Sendrecv(x.data(), count, element_of(x), peer(to), 0, received.data(), count, element_of(x),
                 peer(from), 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return received;
  }

  // For a 1-d array.
  [[nodiscard]] weft::Array all_to_all(const weft::Array& x,
                                       std::vector<weft::Comm::Counts> counts = {}) const {
    counts.resize(size_, {x.size() / size_, x.size() / size_});
    Pieces sent;
    Pieces received;
    for (const weft::Comm::Counts& count : counts) {
      sent.add(count.send);
      received.add(count.receive);
    }
    weft::Array joined = weft::empty(x.stream(), received.total, x.dtype());
    MPI_Alltoallv(x.data(), sent.counts.data(), sent.starts.data(), element_of(x), joined.data(),
                  received.counts.data(), received.starts.data(), element_of(x), MPI_COMM_WORLD);
    return joined;
  }

 private:
  struct Pieces {
    std::vector<int> counts;
    std::vector<int> starts;
    std::int64_t total = 0;

    void add(std::int64_t count) {
      starts.push_back(narrow(total));
      counts.push_back(narrow(count));
      total += count;
    }
  };

  static int narrow(std::int64_t count) {
    if (count > INT_MAX) {
      throw std::runtime_error("a piece is too long for MPI's counts; use more ranks");
    }
    return static_cast<int>(count);
  }

  static int peer(int rank) { return rank == weft::Comm::no_rank ? MPI_PROC_NULL : rank; }

  // Elements are only moved, so their size is all that matters.
  static MPI_Datatype element_of(const weft::Array& x) {
    switch (x.item_size()) {
      case 1:
        return MPI_UINT8_T;
      case 2:
        return MPI_UINT16_T;
      case 4:
        return MPI_UINT32_T;
      default:
        return MPI_UINT64_T;
    }
  }

  int rank_ = 0;
  int size_ = 1;
};
