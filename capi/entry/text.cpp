#include "capi/runtime/text.hpp"
#include "capi/entry/boundary.hpp"

using namespace weft::impl;

void WeftText_Retain(const WeftText* text) {
  retain(text);
}

void WeftText_Release(const WeftText* text) {
  release(text);
}

const char* WeftText_GetData(const WeftText* text) {
  return fact(text, [](const Text& known) { return known.value.c_str(); });
}

uint64_t WeftText_GetLength(const WeftText* text) {
  return fact(text, [](const Text& known) { return known.value.size(); });
}
