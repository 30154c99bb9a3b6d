// Written by generate_ffi.py. Do not edit.

use super::*;

pub const WEFT_FUSION_OFF: i32 = 1;
pub const WEFT_FUSION_AT_ONCE: i32 = 2;
pub const WEFT_FUSION_COLLECTED_HANDLES: i32 = 4;
pub const WEFT_FUSION_SHARED_THREADS: i32 = 8;

extern "C" {
    pub fn WeftStream_SetFusionFlags(stream: *const WeftStream, flags: u64) -> *mut WeftError;
    pub fn WeftStream_GetFusionFlags(stream: *const WeftStream) -> u64;
    pub fn WeftStream_Flush(stream: *const WeftStream) -> *mut WeftError;
    pub fn WeftStream_BeginFusion(stream: *const WeftStream) -> *mut WeftError;
    pub fn WeftStream_EndFusion(stream: *const WeftStream) -> *mut WeftError;
    pub fn WeftDevice_GetKernelCount(device: *const WeftDevice) -> u64;
}
