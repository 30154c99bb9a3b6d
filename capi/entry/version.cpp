#include <weft/version.h>

static_assert(WEFT_VERSION == WEFT_PROJECT_VERSION, "version.h and CMakeLists.txt must agree");

uint32_t Weft_GetVersion() {
  return WEFT_VERSION;
}

const char* Weft_GetVersionString() {
  return WEFT_PROJECT_VERSION_TEXT;
}
