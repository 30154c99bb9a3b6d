// Recording tasks as a CUDA graph.
#pragma once

#include "kernels/cuda/launch/gpu.hpp"

namespace weft::impl::cuda {

// Scratch memory comes from `memory`, which must outlive the recorder.
std::unique_ptr<Recorder> make_recorder(Gpu& gpu, Queue& memory, int priority);

}  // namespace weft::impl::cuda
