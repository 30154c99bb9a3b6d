// Kernels written for the header of Weft 1.0. Today's library compiles them. Never edited.
#include <weft/kernel.cuh>

// Code built by nvcc is launched with these layouts.
static_assert(sizeof(weft::GlobalPtr<float>) == 8);
static_assert(sizeof(weft::View<float, 3>) == 8 + (3 * 8) + (3 * 8));
static_assert(sizeof(weft::float16) == 2 && sizeof(weft::bfloat16) == 2);

namespace {

__constant__ int table[4];

template <class Element, weft::Space Where>
WEFT_HOST_DEVICE bool is_next(weft::Ptr<Element, Where> a, weft::Ptr<Element, Where> b) {
  return a && a < b && b - a == 1 && a + 1 == b && --b == a;
}

WEFT_DEVICE_FUNCTION int first_of(weft::GenericPtr<const int> values) {
  return *values.get();
}

}  // namespace

__global__ void pointers(weft::GlobalPtr<int> out, weft::Ptr<const int> in) {
  int own[2] = {1, 2};
  const weft::LocalPtr<int> local(own);
  const weft::ConstantPtr<int> constant(table);
  const weft::SharedPtr<int> shared = weft::dynamic_shared<int>(16);
  for (const weft::int64_t i : weft::block_stride(weft::dynamic_shared_nbytes() / 8)) {
    shared[i] = weft::load_read_only(in + i) + constant[i % 4] + local[i % 2];
  }
  if (is_next(out, out + 1) && weft::thread_index() < weft::thread_count()) {
    *out.as<weft::uint32_t>() = first_of(shared.in_space<weft::Space::generic>());
  }
}

__global__ void views(weft::View<weft::float16, 2> out, weft::View<const weft::bfloat16, 1> in) {
  const weft::View<const weft::float16, 2> turned(out.data(), {out.extent(1), out.extent(0)},
                                                  {out.stride(1), out.stride(0)});
  const weft::View<weft::float16, 1, weft::Space::global> row(out.pointer(0, 0), {out.extent(1)});
  for (const auto i : weft::grid_stride(out.size())) {
    if (in.contains(i) && in.nbytes() > 0) {
      out.flat(i) = weft::float16(in(i)*turned.at(0, 0) + static_cast<float>(row(0).bits));
    }
  }
}

__global__ void atomics(weft::GlobalPtr<weft::uint64_t> word, weft::GlobalPtr<float> sum,
                        weft::int16_t step) {
  weft::atomic_and(word, weft::atomic_or(word, weft::atomic_xor(word, 1)));
  weft::atomic_compare_exchange(word, 0, weft::atomic_exchange(word, 2));
  weft::atomic_add(sum, weft::atomic_min(sum, weft::atomic_max(sum, step)));
  weft::atomic_update(sum, [](float old) { return old * 2; });
}
