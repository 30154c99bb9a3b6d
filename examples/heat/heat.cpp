// Heat spreading through a plate whose edges are held at fixed temperatures. The time step is
// written twice, as plain calls on shifted views and as a CUDA kernel on shared-memory tiles; each
// is replayed as a graph, and the two are compared.
//
//   weft-heat [PICTURE.ppm]

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <iostream>
#include <stdexcept>
#include <string>
#include <weft/weft.hpp>

namespace {

constexpr int k_rows = 300;
constexpr int k_columns = 500;
constexpr int k_tile = 16;
constexpr float k_rate = 0.2F;  // stable up to 0.25
constexpr int k_steps_per_graph = 100;
constexpr int k_replays = 15;

constexpr const char* k_kernel_source = R"(
#include <weft/kernel.cuh>

// Each block moves one tile of the plate's interior forward. It first copies the tile, with a
// border of one cell, to shared memory.
__global__ void step(weft::View<const float, 2> now, weft::View<float, 2> next, float rate) {
  constexpr int side = TILE + 2;
  const weft::View<float, 2, weft::Space::shared> tile(weft::dynamic_shared<float>(), {side, side});
  const int top = blockIdx.y * TILE;
  const int left = blockIdx.x * TILE;
  for (const int cell : weft::block_stride(tile.size())) {
    const int y = cell / side;
    const int x = cell % side;
    if (now.contains(top + y, left + x)) {
      tile(y, x) = now(top + y, left + x);
    }
  }
  __syncthreads();

  const int y = threadIdx.y + 1;
  const int x = threadIdx.x + 1;
  if (now.contains(top + y + 1, left + x + 1)) {
    const float around = tile(y - 1, x) + tile(y + 1, x) + tile(y, x - 1) + tile(y, x + 1);
    next(top + y, left + x) = tile(y, x) + rate * (around - 4 * tile(y, x));
  }
}
)";

// Writes the interior of `next` from `now`.
using Step = std::function<void(const weft::Array& now, const weft::Array& next)>;

// The calls are fused into one kernel.
void step_by_calls(const weft::Array& now, const weft::Array& next) {
  const weft::Slice before(0, -2);
  const weft::Slice inner(1, -1);
  const weft::Slice after = weft::Slice::from(2);
  const weft::Array middle = now(inner, inner);
  const weft::Array around =
      now(before, inner) + now(after, inner) + now(inner, before) + now(inner, after);
  next(inner, inner).assign(middle + (k_rate * (around - (4 * middle))));
}

Step kernel_step(const weft::Device& gpu) {
  weft::CompileOptions options;
  // Without contraction the kernel rounds exactly as the calls do.
  options.compiler_options = {"-DTILE=" + std::to_string(k_tile), "--fmad=false"};
  const weft::Kernel kernel = weft::Module::compile(gpu, k_kernel_source, options).kernel("step");

  const auto tiles = [](int extent) { return (extent - 2 + k_tile - 1) / k_tile; };
  const auto launch = weft::Launch::grid({tiles(k_columns), tiles(k_rows)}, {k_tile, k_tile})
                          .shared(sizeof(float) * (k_tile + 2) * (k_tile + 2));
  return [kernel, launch](const weft::Array& now, const weft::Array& next) {
    kernel(launch, now, next, k_rate);
  };
}

// Cold, but for a hot ring and a hot stretch of the left edge.
weft::Array starting_plate(const weft::Stream& stream) {
  const weft::Array y = weft::arange<float>(stream, k_rows).expand_dims(1);
  const weft::Array x = weft::arange<float>(stream, k_columns);
  const weft::Array is_ring = weft::abs(weft::hypot(x - 310, y - 150) - 85) < 30;
  const weft::Array is_stretch = (x == 0) & (weft::abs(y - 150) < 90);
  return (is_ring | is_stretch).cast<float>();
}

weft::Array simulate(const weft::Device& device, const char* title, const Step& step) {
  const weft::Stream stream = weft::Stream::create(device);
  weft::Array plate = starting_plate(stream);
  const weft::Array spare = plate.copy();
  const weft::Graph steps = weft::capture(stream, [&] {
    for (int count = 0; count < k_steps_per_graph; count += 2) {
      step(plate, spare);
      step(spare, plate);
    }
  });

  const weft::Event start = stream.record();
  for (int replay = 0; replay < k_replays; ++replay) {
    steps.launch();
  }
  const std::chrono::duration<double, std::milli> time = weft::elapsed(start, stream.record());
  std::cout << title << ": " << k_replays * k_steps_per_graph << " steps in " << time.count()
            << " ms\n";
  return plate;
}

// Far from the hot edge the ring has kept its heat, and has spread into its own middle.
bool is_plausible(const weft::Array& plate) {
  const weft::Slice right_part = weft::Slice::from(120);
  const auto heat = [&](const weft::Array& of) {
    return weft::sum(of(weft::Slice(), right_part)).item<double>();
  };
  const double kept = heat(plate) / heat(starting_plate(plate.stream()));
  const auto middle = plate(150, 310).item<float>();
  std::cout << "the ring has kept " << 100 * kept << "% of its heat; its middle is at " << middle
            << '\n';
  return kept > 0.97 && kept <= 1 && middle > 0.05F && middle < 0.1F;
}

// Black through red and yellow to white.
void write_picture(const weft::Array& plate, const std::string& path) {
  const weft::Array channel = weft::arange<float>(plate.stream(), 3);
  const weft::Array shades = 255 * weft::clip((3 * plate.expand_dims(2)) - channel, 0, 1);
  const auto pixels = shades.cast<unsigned char>().to_vector<unsigned char>();

  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << k_columns << ' ' << k_rows << "\n255\n";
  file << std::string(pixels.begin(), pixels.end());
  if (!file.flush()) {
    throw std::runtime_error("could not write " + path);
  }
  std::cout << "wrote " << path << '\n';
}

bool run(const std::string& picture) {
  const weft::Device device = weft::Device::open();
  std::cout << "a plate of " << k_rows << " x " << k_columns << " on " << device.name() << '\n';
  const weft::Array by_calls = simulate(device, "calls", step_by_calls);

  float difference = 0;
  if (device.kind() == weft::DeviceKind::cuda) {
    const weft::Array by_kernel = simulate(device, "kernel", kernel_step(device));
    difference = weft::max(weft::abs(by_kernel - by_calls)).item<float>();
    std::cout << "largest difference between the two: " << difference << '\n';
  } else {
    std::cout << "kernel: not run, since CUDA kernels need a GPU\n";
  }
  write_picture(by_calls, picture);
  return is_plausible(by_calls) && difference == 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
      throw std::runtime_error("usage: weft-heat [PICTURE.ppm]");
    }
    if (run(argc > 1 ? argv[1] : "heat.ppm")) {
      return EXIT_SUCCESS;
    }
    std::cerr << "weft-heat: the result is wrong\n";
  } catch (const std::exception& error) {
    std::cerr << "weft-heat: " << error.what() << '\n';
  }
  return EXIT_FAILURE;
}
