// The CPU backend, as the runtime sees it.
#pragma once

#include <memory>

#include "kernels/common/backend.hpp"

namespace weft::impl::cpu {

std::unique_ptr<Backend> make_backend();

}  // namespace weft::impl::cpu
