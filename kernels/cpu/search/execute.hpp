#pragma once

#include "kernels/common/tasks/search.hpp"

namespace weft::impl::cpu {

void execute(const HistogramTask& task);
void execute(const SearchTask& task);
void execute(const HashTask& task);

}  // namespace weft::impl::cpu
