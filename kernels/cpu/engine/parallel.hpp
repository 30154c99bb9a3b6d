// The only place that knows how work is spread over cores.
#pragma once

#include <cstdint>
#include <functional>

namespace weft::impl::cpu {

// WEFT_NUM_THREADS up to the cores of the machine, or else the cores that the process may use.
int thread_count();

void run_on_threads(int64_t count, int64_t grain,
                    const std::function<void(int64_t, int64_t)>& body);

// Calls body(first, last) on ranges that together cover 0 to `count`. Ranges of `grain` items or
// fewer are not worth splitting. Results must not depend on where the splits fall.
template <class Body>
void parallel_for(int64_t count, int64_t grain, const Body& body) {
  if (count <= grain) {
    body(0, count);
  } else {
    run_on_threads(count, grain, std::cref(body));
  }
}

}  // namespace weft::impl::cpu
