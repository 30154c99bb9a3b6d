// What nearly every suite includes. Cases go in namespace weft::test.
#pragma once

#include <cstdint>
#include <weft/weft.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/values.hpp"
