// The adjacent difference, the sum and the sorted order of an array that is split over ranks.
//
//   mpirun -n 3 weft-ranks VALUES.npy OUTPUT_FOLDER [LENGTH...]
//
// The ranks take consecutive pieces of the 1-d array: about equal, or one LENGTH each. Rank R saves
// its pieces of the results as difference-R.npy and sorted-R.npy, and the sum as sum-R.npy.
//
// On GPUs the data goes through weft::Comm, and MPI only passes its id around. On the CPU device it
// goes through MPI.

#include <mpi.h>

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>
#include <weft/weft.hpp>

#include "mpi_comm.hpp"

namespace {

namespace fs = std::filesystem;
using weft::Array;
using weft::Slice;
using Lengths = std::vector<std::int64_t>;

constexpr int k_no_rank = weft::Comm::no_rank;
constexpr std::int64_t k_samples_per_rank = 64;

// The nearest rank in a direction whose piece is not empty. An empty piece has no neighbours.
int neighbour(const Lengths& lengths, int rank, int direction) {
  const auto size = static_cast<int>(lengths.size());
  for (int other = rank + direction; lengths[rank] > 0 && other >= 0 && other < size;
       other += direction) {
    if (lengths[other] > 0) {
      return other;
    }
  }
  return k_no_rank;
}

// Only a piece's first element needs another rank's data: the last element before it.
template <class Comm>
Array adjacent_difference(const Comm& comm, const Array& piece, const Lengths& lengths) {
  const int before = neighbour(lengths, comm.rank(), -1);
  const int after = neighbour(lengths, comm.rank(), 1);
  const Array last_before = comm.send_recv(piece[Slice::from(-1)], after, before);
  Array difference = weft::adjacent_difference(piece);
  if (before != k_no_rank) {
    difference[Slice::until(1)].assign(piece[Slice::until(1)] - last_before);
  }
  return difference;
}

// Sends each rank the next so many elements, and joins what arrives.
template <class Comm>
Array distribute(const Comm& comm, const Array& x, const Array& send_counts) {
  const Array receive_counts = comm.all_to_all(send_counts);
  const Lengths sent = send_counts.to_vector<std::int64_t>();
  const Lengths received = receive_counts.to_vector<std::int64_t>();
  std::vector<weft::Comm::Counts> counts(comm.size());
  for (int rank = 0; rank < comm.size(); ++rank) {
    counts[rank] = {sent[rank], received[rank]};
  }
  return comm.all_to_all(x, counts);
}

// Evenly spaced samples of the sorted pieces choose the range of values that each rank is to hold.
// Equal values go to one rank, in their first order.
template <class Comm>
Array sample_sort(const Comm& comm, const Array& piece, std::int64_t total) {
  if (total == 0) {
    return piece;
  }
  const weft::Stream stream = piece.stream();
  const int size = comm.size();
  const Array sorted = weft::sort(piece);
  const Array own = sorted[Slice::every(1 + (total / (size * k_samples_per_rank)))];
  const Array samples = weft::sort(
      distribute(comm, weft::tile(own, size), weft::full<std::int64_t>(stream, size, own.size())));

  const Array ranks = weft::arange<std::int64_t>(stream, size);
  const Array lowest = weft::take(samples, weft::floor_divide(ranks * samples.size(), size));
  const Array bounds = weft::concat(
      {weft::searchsorted(sorted, lowest), weft::full<std::int64_t>(stream, 1, sorted.size())});
  return weft::sort(distribute(comm, sorted, weft::diff(bounds)));
}

template <class Comm>
void compute(const Comm& comm, const Array& piece, const fs::path& output) {
  const Array all_lengths =
      comm.all_gather(weft::full<std::int64_t>(piece.stream(), {}, piece.size()));
  const Lengths lengths = all_lengths.to_vector<std::int64_t>();
  const std::int64_t total = std::reduce(lengths.begin(), lengths.end());

  const Array difference = adjacent_difference(comm, piece, lengths);
  const Array sum = comm.all_reduce(weft::Reduction::sum, weft::sum(piece));
  const Array sorted = sample_sort(comm, piece, total);

  const std::string suffix = "-" + std::to_string(comm.rank()) + ".npy";
  fs::create_directories(output);
  weft::save(difference, output / ("difference" + suffix));
  weft::save(sum, output / ("sum" + suffix));
  weft::save(sorted, output / ("sorted" + suffix));
  if (comm.rank() == 0) {
    std::cout << total << " values on " << comm.size() << " ranks of " << piece.device().name()
              << " add up to " << sum << '\n';
  }
}

// The ranks of one machine take its GPUs in turn.
weft::Device choose_device() {
  const char* selector = std::getenv("WEFT_DEVICE");
  const int gpus = weft::Device::count() - 1;
  if (gpus == 0 || (selector != nullptr && selector != std::string("cuda"))) {
    return weft::Device::open();
  }
  MPI_Comm machine = MPI_COMM_NULL;
  int place = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &place);
  MPI_Comm_free(&machine);
  return weft::Device::open("cuda:" + std::to_string(place % gpus));
}

weft::Comm connect(const weft::Device& gpu, const MpiComm& world) {
  weft::Comm::Id id{};
  if (world.rank() == 0) {
    id = weft::Comm::unique_id(gpu);
  }
  MPI_Bcast(id.data(), id.size(), MPI_BYTE, 0, MPI_COMM_WORLD);
  return {gpu, id, world.size(), world.rank()};
}

Lengths piece_lengths(const std::vector<std::string>& words, int ranks, std::int64_t total) {
  Lengths lengths(ranks, total / ranks);
  if (words.empty()) {
    lengths.back() += total % ranks;
    return lengths;
  }
  lengths.clear();
  for (const std::string& word : words) {
    const char* end = word.data() + word.size();
    std::int64_t& length = lengths.emplace_back(-1);
    if (std::from_chars(word.data(), end, length).ptr != end || length < 0 || length > total) {
      throw std::runtime_error("'" + word + "' is not the length of a piece of the array");
    }
  }
  if (static_cast<int>(lengths.size()) != ranks ||
      std::reduce(lengths.begin(), lengths.end()) != total) {
    throw std::runtime_error("give a length for each rank; they must add up to " +
                             std::to_string(total));
  }
  return lengths;
}

void run(const fs::path& input, const fs::path& output, const std::vector<std::string>& words) {
  const MpiComm world;
  const weft::Device device = choose_device();
  const Array whole = weft::load(weft::Device::cpu(), input);
  if (whole.ndim() != 1) {
    throw std::runtime_error("the array must have one axis");
  }
  const Lengths lengths = piece_lengths(words, world.size(), whole.size());
  const std::int64_t start = std::reduce(lengths.begin(), lengths.begin() + world.rank());
  const Array piece = whole[Slice(start, start + lengths[world.rank()])].copy_to(device);

  if (device.kind() == weft::DeviceKind::cpu) {
    compute(world, piece, output);
  } else {
    compute(connect(device, world), piece, output);
  }
}

}  // namespace

int main(int argc, char** argv) {
  // Weft has threads of its own, which never call MPI.
  int thread_level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_level);
  try {
    if (argc < 3) {
      throw std::runtime_error("usage: weft-ranks VALUES.npy OUTPUT_FOLDER [LENGTH...]");
    }
    run(argv[1], argv[2], {argv + 3, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << std::string("weft-ranks: ") + error.what() + "\n";
    // The other ranks would wait for this one for ever.
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  }
  MPI_Finalize();
  return EXIT_SUCCESS;
}
