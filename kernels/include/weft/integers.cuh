/** @file
 *  The integer types of `<cstdint>`, which NVRTC lacks.
 */
#pragma once

namespace weft {

using int8_t = signed char;      /**< An element of an `int8` array. */
using int16_t = short;           /**< An element of an `int16` array. */
using int32_t = int;             /**< An element of an `int32` array. */
using int64_t = long;            /**< An element of an `int64` array; also any index or extent. */
using uint8_t = unsigned char;   /**< An element of a `uint8` array. */
using uint16_t = unsigned short; /**< An element of a `uint16` array. */
using uint32_t = unsigned int;   /**< An element of a `uint32` array. */
using uint64_t = unsigned long;  /**< An element of a `uint64` array. */

static_assert(sizeof(int64_t) == 8, "Weft needs a 64-bit long");

}  // namespace weft
