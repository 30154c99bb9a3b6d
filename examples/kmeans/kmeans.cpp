// Groups points into clusters by k-means.
//
//   weft-kmeans POINTS.npy CLUSTERS STEPS OUTPUT_FOLDER
//
// POINTS.npy has a row for each point. The folder gets centres.npy, and labels.npy with the cluster
// of each point. The seed is fixed, so every run starts from the same centres.
//
// Nothing waits for the device between loading the points and saving the results.

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <limits>
#include <stdexcept>
#include <string>
#include <weft/weft.hpp>

namespace {

namespace fs = std::filesystem;
using weft::Array;

constexpr std::uint64_t k_seed = 1;

// Between the rows of a and b. The calls are fused, so the differences are never stored.
Array squared_distances(const Array& a, const Array& b) {
  return weft::sum(weft::square(a - b), -1);
}

// k-means++: each centre is a point, drawn with odds in proportion to its squared distance from
// the centres so far. The drawn positions are 0-d arrays, which the host never reads.
Array choose_centres(const Array& points, std::int64_t count, const weft::Random& random) {
  Array centres = weft::empty(points.stream(), {count, points.shape(1)}, points.dtype());
  weft::take_into(points, random.integers<std::int64_t>({}, 0, points.shape(0)), centres[0]);
  const Array odds =
      weft::full<double>(points.stream(), points.shape(0), std::numeric_limits<double>::infinity());
  for (std::int64_t next = 1; next < count; ++next) {
    weft::minimum_into(odds, squared_distances(points, centres[next - 1]), odds);
    const Array running = weft::cumsum(odds);
    const Array drawn = weft::searchsorted(running, random.uniform<double>({}) * running[-1]);
    weft::take_into(points, drawn, centres[next], 0, weft::IndexMode::clip);
  }
  return centres;
}

// |p - c|^2 = |p|^2 - 2 p.c + |c|^2, and the first term is the same for every centre. So one matrix
// product does nearly all the work.
Array nearest_centres(const Array& points, const Array& centres) {
  const Array products = weft::matmul(points, centres.transpose());
  return weft::argmin(weft::sum(centres * centres, 1) - (2 * products), 1);
}

// Moves each centre to the mean of its points. One that has none stays where it is.
void move_centres(const Array& points, const Array& labels, const Array& centres) {
  const Array sums = weft::zeros<double>(centres.stream(), centres.shape());
  weft::scatter_into(weft::Scatter::add, points, {labels}, sums);
  const Array counts = weft::bincount(labels, centres.shape(0)).expand_dims(1);
  weft::where_into(counts > 0, sums / counts, centres, centres);
}

void run(const fs::path& input, std::int64_t clusters, std::int64_t steps, const fs::path& output) {
  // A default stream cannot capture a graph.
  const auto stream = weft::Stream::create(weft::Device::open());
  const Array loaded = weft::load(stream, input);
  if (loaded.ndim() != 2 || loaded.shape(0) < clusters) {
    throw std::runtime_error("the points must have two axes, and at least a row for each cluster");
  }

  // Far from the origin, the terms in nearest_centres() would be large and cancel.
  const Array wide = loaded.dtype() == weft::DType::float64 ? loaded : loaded.cast<float>();
  const Array origin = weft::mean(wide, 0);
  const Array points = wide - origin;

  const Array centres = choose_centres(points, clusters, weft::Random(stream, k_seed));
  const weft::Graph step = weft::capture(
      stream, [&] { move_centres(points, nearest_centres(points, centres), centres); });
  for (std::int64_t done = 0; done < steps; ++done) {
    step.launch();
  }
  const Array labels = nearest_centres(points, centres);
  const Array inertia = weft::sum(squared_distances(points, weft::take(centres, labels)));

  fs::create_directories(output);
  weft::save(centres + origin, output / "centres.npy");
  weft::save(labels, output / "labels.npy");
  std::cout << "sum of squares      " << std::setprecision(9) << inertia.item<double>() << '\n';
}

std::int64_t parse_count(const std::string& text) {
  std::int64_t count = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count < 1) {
    throw std::runtime_error("'" + text + "' is not a whole number above 0");
  }
  return count;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 5) {
      throw std::runtime_error("usage: weft-kmeans POINTS.npy CLUSTERS STEPS OUTPUT_FOLDER");
    }
    run(argv[1], parse_count(argv[2]), parse_count(argv[3]), argv[4]);
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::cerr << "weft-kmeans: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
