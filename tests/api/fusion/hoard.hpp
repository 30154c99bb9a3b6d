// Running out of memory while work is pending. Setting a limit cannot, as it first runs that work.
#pragma once

#include <cstdint>
#include <vector>
#include <weft/creation.hpp>

namespace weft::test {

/** Arrays that take what the pool's limit leaves, but for about `spared` bytes. */
inline std::vector<Array> take_all_but(const Stream& stream, std::uint64_t spared) {
  std::vector<Array> arrays;
  const auto can_take = [&](std::uint64_t nbytes) {
    try {
      arrays.push_back(empty<std::uint8_t>(stream, nbytes));
      return true;
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_memory) {
        throw;
      }
      return false;
    }
  };
  const bool has_spare = can_take(spared);
  for (std::uint64_t nbytes = stream.device().pool_limit(); nbytes > 0;) {
    nbytes = can_take(nbytes) ? nbytes : nbytes / 2;
  }
  if (has_spare) {
    arrays.erase(arrays.begin());
  }
  return arrays;
}

}  // namespace weft::test
