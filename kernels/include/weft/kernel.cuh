/** @file
 *  Everything for writing a kernel. Source given to WeftModule_Compile() can always include it;
 *  with nvcc it needs C++17.
 */
#pragma once

#include <weft/atomic.cuh>
#include <weft/float16.hpp>
#include <weft/grid.cuh>
#include <weft/integers.cuh>
#include <weft/memory.cuh>
#include <weft/ptr.cuh>
#include <weft/view.cuh>
