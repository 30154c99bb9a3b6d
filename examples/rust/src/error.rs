use std::ffi::{CStr, NulError};
use std::fmt;

use crate::ffi;

const INVALID_ARGUMENT: i32 = 1;

/// Why a call failed.
#[derive(Clone, Debug)]
pub struct Error {
    /// One of the `WEFT_ERROR_` constants.
    pub code: i32,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<NulError> for Error {
    fn from(cause: NulError) -> Self {
        Self {
            code: INVALID_ARGUMENT,
            message: cause.to_string(),
        }
    }
}

/// Copies and releases the error, if there is one.
///
/// # Safety
/// `status` must be what a Weft call has just returned.
pub(crate) unsafe fn check(status: ffi::Status) -> Result<()> {
    if status.is_null() {
        return Ok(());
    }
    let message = CStr::from_ptr(ffi::WeftError_GetMessage(status));
    let error = Error {
        code: ffi::WeftError_GetCode(status),
        message: message.to_string_lossy().into_owned(),
    };
    ffi::WeftError_Release(status);
    Err(error)
}
