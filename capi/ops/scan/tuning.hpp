// The tuned numbers of scans and differences that hold on every device.
#pragma once

namespace weft::impl::scan_tuning {

// A difference of up to this order is one program, with an input for each shift. A higher one takes
// several passes over memory.
inline constexpr int k_orders_in_one_pass = 8;

}  // namespace weft::impl::scan_tuning
