// Written by generate_ffi.py. Do not edit.

use super::*;

pub const WEFT_VERSION_MAJOR: i32 = 1;
pub const WEFT_VERSION_MINOR: i32 = 1;
pub const WEFT_VERSION_PATCH: i32 = 0;
pub const WEFT_VERSION: i32 =
    (WEFT_VERSION_MAJOR * 1000000) + (WEFT_VERSION_MINOR * 1000) + WEFT_VERSION_PATCH;

extern "C" {
    pub fn Weft_GetVersion() -> u32;
    pub fn Weft_GetVersionString() -> *const c_char;
}
