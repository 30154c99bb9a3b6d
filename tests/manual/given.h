/* What the manual's C code may use without declaring it. */
#ifndef WEFT_TESTS_MANUAL_GIVEN_H
#define WEFT_TESTS_MANUAL_GIVEN_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

#include "tests/manual/pages.h"

/* Ends the program at an error. */
void check(WeftError* error);

#endif
