/** @file
 *  The unsigned types in which the GPU moves values of each size. For Weft's other headers.
 */
#pragma once

namespace weft::detail {

/** Its `Type` is `Bytes` wide, and aligned to that. */
template <unsigned long Bytes>
struct WordOfSize;

/** @cond */
template <>
struct WordOfSize<1> {
  using Type = unsigned char;
};
template <>
struct WordOfSize<2> {
  using Type = unsigned short;
};
template <>
struct WordOfSize<4> {
  using Type = unsigned int;
};
template <>
struct WordOfSize<8> {
  using Type = unsigned long long;
};
template <>
struct WordOfSize<16> {
  using Type = uint4;
};
/** @endcond */

/** The word of a size. */
template <unsigned long Bytes>
using Word = typename WordOfSize<Bytes>::Type;

}  // namespace weft::detail
