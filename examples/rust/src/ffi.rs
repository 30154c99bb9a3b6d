//! The part of the C interface that this crate uses.

use std::marker::{PhantomData, PhantomPinned};
use std::os::raw::{c_char, c_void};

macro_rules! opaque {
    ($($name:ident),*) => {$(
        #[repr(C)]
        pub struct $name {
            _size: [u8; 0],
            _foreign: PhantomData<(*mut u8, PhantomPinned)>,
        }
    )*};
}
opaque!(WeftArray, WeftDevice, WeftError, WeftStream);

pub const WEFT_ALL_AXES: i32 = -1;
pub const WEFT_REDUCE_SKIP_NAN: u64 = 2;
pub const WEFT_SIDE_LEFT: i32 = 0;

#[repr(C)]
#[derive(Default)]
pub struct WeftReduceOptions {
    pub struct_size: u64,
    pub flags: u64,
    pub correction: f64,
    pub dtype: i32,
    pub reserved: i32,
}

/// Null on success.
pub type Status = *mut WeftError;
pub type ArrayOut = *mut *mut WeftArray;

#[link(name = "weft")]
extern "C" {
    pub fn WeftError_GetCode(error: *const WeftError) -> i32;
    pub fn WeftError_GetMessage(error: *const WeftError) -> *const c_char;
    pub fn WeftError_Release(error: *mut WeftError);

    pub fn WeftDType_GetName(dtype: i32) -> *const c_char;
    pub fn WeftDType_FromName(name: *const c_char, out: *mut i32) -> Status;
    pub fn WeftOp_FromName(name: *const c_char, out: *mut i32) -> Status;
    pub fn WeftReduction_FromName(name: *const c_char, out: *mut i32) -> Status;

    pub fn WeftDevice_Open(selector: *const c_char, out: *mut *mut WeftDevice) -> Status;
    pub fn WeftDevice_Release(device: *const WeftDevice);
    pub fn WeftDevice_GetName(device: *const WeftDevice) -> *const c_char;
    pub fn WeftDevice_GetGlobalMemSize(device: *const WeftDevice) -> u64;
    pub fn WeftDevice_GetLocalMemSize(device: *const WeftDevice) -> u64;
    pub fn WeftDevice_GetDefaultStream(device: *const WeftDevice) -> *const WeftStream;
    pub fn WeftDevice_GetPoolStats(
        device: *const WeftDevice,
        in_use: *mut u64,
        held: *mut u64,
        peak: *mut u64,
    ) -> Status;

    pub fn WeftArray_LoadNpy(on: *const WeftStream, path: *const c_char, out: ArrayOut) -> Status;
    pub fn WeftArray_Retain(array: *const WeftArray);
    pub fn WeftArray_Release(array: *const WeftArray);
    pub fn WeftArray_GetDType(array: *const WeftArray) -> i32;
    pub fn WeftArray_GetNDim(array: *const WeftArray) -> i32;
    pub fn WeftArray_GetShape(array: *const WeftArray) -> *const i64;
    pub fn WeftArray_GetSize(array: *const WeftArray) -> i64;
    pub fn WeftArray_GetNBytes(array: *const WeftArray) -> u64;
    pub fn WeftArray_ToHost(array: *const WeftArray, data: *mut c_void, capacity: u64) -> Status;
    pub fn WeftArray_Cast(array: *const WeftArray, dtype: i32, out: ArrayOut) -> Status;
    pub fn WeftArray_Unary(op: i32, x: *const WeftArray, out: ArrayOut) -> Status;
    pub fn WeftArray_Reshape(
        array: *const WeftArray,
        shape: *const i64,
        ndim: i32,
        out: ArrayOut,
    ) -> Status;
    pub fn WeftArray_Slice(
        array: *const WeftArray,
        axis: i32,
        start: i64,
        stop: i64,
        step: i64,
        out: ArrayOut,
    ) -> Status;
    pub fn WeftArray_AdjacentDifference(
        op: i32,
        x: *const WeftArray,
        axis: i32,
        side: i32,
        out: ArrayOut,
    ) -> Status;
    pub fn WeftArray_Reduce(
        reduction: i32,
        x: *const WeftArray,
        axes: *const i32,
        naxes: i32,
        options: *const WeftReduceOptions,
        out: ArrayOut,
    ) -> Status;
}
