//! A small, safe binding of Weft. Each handle is released when its owner is dropped.
//!
//! The `unsafe` blocks rest on two facts: an owner always holds a live handle, and Weft checks
//! every other argument itself.

mod error;
mod ffi;

use std::borrow::Cow;
use std::ffi::{CStr, CString};
use std::ops::Range;
use std::os::raw::c_char;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::{mem, ptr, slice};

use error::check;
pub use error::{Error, Result};

type FromName = unsafe extern "C" fn(*const c_char, *mut i32) -> ffi::Status;

/// Asking by name lets the binding reach ops that are newer than it is.
fn constant(from_name: FromName, name: &str) -> Result<i32> {
    let name = CString::new(name)?;
    let mut value = 0;
    unsafe { check(from_name(name.as_ptr(), &mut value))? };
    Ok(value)
}

/// The CPU or one GPU.
pub struct Device(*const ffi::WeftDevice);

/// A strided view of memory on a device. A clone is another reference to the same view.
pub struct Array(*const ffi::WeftArray);

// Any Weft call may run on any thread, at the same time as any other.
unsafe impl Send for Device {}
unsafe impl Sync for Device {}
unsafe impl Send for Array {}
unsafe impl Sync for Array {}

impl Drop for Device {
    fn drop(&mut self) {
        unsafe { ffi::WeftDevice_Release(self.0) }
    }
}

impl Drop for Array {
    fn drop(&mut self) {
        unsafe { ffi::WeftArray_Release(self.0) }
    }
}

impl Clone for Array {
    fn clone(&self) -> Self {
        unsafe { ffi::WeftArray_Retain(self.0) };
        Self(self.0)
    }
}

impl Device {
    /// The device that `WEFT_DEVICE` names, else the best there is.
    pub fn open() -> Result<Self> {
        let mut handle = ptr::null_mut();
        unsafe { check(ffi::WeftDevice_Open(ptr::null(), &mut handle))? };
        Ok(Self(handle))
    }

    pub fn name(&self) -> Cow<'_, str> {
        unsafe { CStr::from_ptr(ffi::WeftDevice_GetName(self.0)) }.to_string_lossy()
    }

    pub fn global_mem_size(&self) -> u64 {
        unsafe { ffi::WeftDevice_GetGlobalMemSize(self.0) }
    }

    pub fn local_mem_size(&self) -> u64 {
        unsafe { ffi::WeftDevice_GetLocalMemSize(self.0) }
    }

    pub fn bytes_in_use(&self) -> Result<u64> {
        let (mut nbytes, skip) = (0, ptr::null_mut());
        unsafe {
            check(ffi::WeftDevice_GetPoolStats(
                self.0,
                &mut nbytes,
                skip,
                skip,
            ))?
        };
        Ok(nbytes)
    }

    /// Reads a .npy file.
    pub fn load(&self, path: &Path) -> Result<Array> {
        let path = CString::new(path.as_os_str().as_bytes())?;
        Array::from_call(|out| unsafe {
            ffi::WeftArray_LoadNpy(ffi::WeftDevice_GetDefaultStream(self.0), path.as_ptr(), out)
        })
    }
}

impl Array {
    fn from_call(call: impl FnOnce(ffi::ArrayOut) -> ffi::Status) -> Result<Self> {
        let mut handle = ptr::null_mut();
        unsafe { check(call(&mut handle))? };
        Ok(Self(handle))
    }

    pub fn dtype(&self) -> Cow<'static, str> {
        unsafe { CStr::from_ptr(ffi::WeftDType_GetName(ffi::WeftArray_GetDType(self.0))) }
            .to_string_lossy()
    }

    /// Borrowed from the handle, whose shape never changes.
    pub fn shape(&self) -> &[i64] {
        match unsafe { ffi::WeftArray_GetNDim(self.0) } {
            0 => &[],
            n => unsafe { slice::from_raw_parts(ffi::WeftArray_GetShape(self.0), n as usize) },
        }
    }

    pub fn nbytes(&self) -> u64 {
        unsafe { ffi::WeftArray_GetNBytes(self.0) }
    }

    pub fn cast(&self, dtype: &str) -> Result<Self> {
        let dtype = constant(ffi::WeftDType_FromName, dtype)?;
        Self::from_call(|out| unsafe { ffi::WeftArray_Cast(self.0, dtype, out) })
    }

    /// A view of a row-major array with one axis.
    pub fn flatten(&self) -> Result<Self> {
        Self::from_call(|out| unsafe { ffi::WeftArray_Reshape(self.0, [-1].as_ptr(), 1, out) })
    }

    /// A view of part of the first axis. Bounds are clamped.
    pub fn slice(&self, Range { start, end }: Range<i64>) -> Result<Self> {
        Self::from_call(|out| unsafe { ffi::WeftArray_Slice(self.0, 0, start, end, 1, out) })
    }

    /// An elementwise function, such as "abs".
    pub fn map(&self, op: &str) -> Result<Self> {
        let op = constant(ffi::WeftOp_FromName, op)?;
        Self::from_call(|out| unsafe { ffi::WeftArray_Unary(op, self.0, out) })
    }

    /// `x[0]`, then `x[i] - x[i - 1]`, along the first axis.
    pub fn adjacent_difference(&self) -> Result<Self> {
        let op = constant(ffi::WeftOp_FromName, "subtract")?;
        Self::from_call(|out| unsafe {
            ffi::WeftArray_AdjacentDifference(op, self.0, 0, ffi::WEFT_SIDE_LEFT, out)
        })
    }

    /// A reduction, such as "argmax", of all elements that are not NaN.
    pub fn reduce_skipping_nan(&self, reduction: &str) -> Result<Self> {
        let kind = constant(ffi::WeftReduction_FromName, reduction)?;
        let options = ffi::WeftReduceOptions {
            struct_size: mem::size_of::<ffi::WeftReduceOptions>() as u64,
            flags: ffi::WEFT_REDUCE_SKIP_NAN,
            ..Default::default()
        };
        Self::from_call(|out| unsafe {
            ffi::WeftArray_Reduce(kind, self.0, ptr::null(), ffi::WEFT_ALL_AXES, &options, out)
        })
    }

    /// Waits, and brings the elements to the host as `f64`.
    pub fn to_vec(&self) -> Result<Vec<f64>> {
        let wide = self.cast("float64")?;
        let mut values = vec![0.0; unsafe { ffi::WeftArray_GetSize(wide.0) } as usize];
        let capacity = mem::size_of_val(values.as_slice()) as u64;
        let data = values.as_mut_ptr().cast();
        unsafe { check(ffi::WeftArray_ToHost(wide.0, data, capacity))? };
        Ok(values)
    }
}
