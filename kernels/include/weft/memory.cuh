/** @file
 *  Read-only loads and dynamic shared memory.
 */
#pragma once

#include <weft/float16.hpp>
#include <weft/ptr.cuh>
#include <weft/words.cuh>

namespace weft {

/** Loads through the read-only cache. Nothing may write the element while the kernel runs. */
template <class Element>
WEFT_DEVICE_FUNCTION Element load_read_only(GlobalPtr<const Element> pointer) {
  using Piece = detail::Word<(alignof(Element) < 16 ? alignof(Element) : 16)>;
  constexpr int k_piece_count = sizeof(Element) / sizeof(Piece);
  Piece pieces[k_piece_count];
#pragma unroll
  for (int piece = 0; piece < k_piece_count; ++piece) {
    pieces[piece] = __ldg(pointer.template as<const Piece>().get() + piece);
  }
  return detail::bit_cast<Element>(pieces);
}

/** The same, for a pointer that could write. */
template <class Element>
WEFT_DEVICE_FUNCTION Element load_read_only(GlobalPtr<Element> pointer) {
  return load_read_only(GlobalPtr<const Element>(pointer));
}

/** The shared memory whose size the launch gives, from `byte_offset` on. Its start is aligned to
 *  16 bytes. */
template <class Element>
WEFT_DEVICE_FUNCTION SharedPtr<Element> dynamic_shared(unsigned byte_offset = 0) {
  static_assert(alignof(Element) <= 16, "dynamic shared memory is aligned to 16 bytes");
  extern __shared__ __align__(16) unsigned char weft_dynamic_shared[];
  return SharedPtr<unsigned char>(weft_dynamic_shared + byte_offset).as<Element>();
}

/** The bytes of dynamic shared memory that this launch has. */
WEFT_DEVICE_FUNCTION unsigned dynamic_shared_nbytes() {
  unsigned nbytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(nbytes));
  return nbytes;
}

}  // namespace weft
