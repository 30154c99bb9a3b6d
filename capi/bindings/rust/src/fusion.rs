//! Control of fusion.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;

use crate::{ffi, Result, Stream};

flags! {
    /// How a stream fuses its calls. See `weft/fusion.h`.
    FusionFlags;
    /// Each call is queued before it returns.
    OFF = WEFT_FUSION_OFF,
    /// Calls are fused from their first run, though that may wait for the compiler.
    AT_ONCE = WEFT_FUSION_AT_ONCE,
    /// A handle is no sign that its value is wanted.
    COLLECTED_HANDLES = WEFT_FUSION_COLLECTED_HANDLES,
    /// Async tasks share threads, so no wait takes a bad index's error away from its arrays.
    SHARED_THREADS = WEFT_FUSION_SHARED_THREADS,
}

/// Fusion. See `weft/fusion.h`.
impl Stream {
    /// Replaces the stream's flags.
    pub fn set_fusion_flags(&self, flags: FusionFlags) -> Result<()> {
        call!(WeftStream_SetFusionFlags(self.as_raw(), flags.0))
    }

    /// The stream's flags.
    pub fn fusion_flags(&self) -> FusionFlags {
        FusionFlags(unsafe { ffi::WeftStream_GetFusionFlags(self.as_raw()) })
    }

    /// Starts the pending work, without waiting for it.
    pub fn flush(&self) -> Result<()> {
        call!(WeftStream_Flush(self.as_raw()))
    }

    /// Opens a scope in which this thread's calls fuse even on shared memory.
    pub fn begin_fusion(&self) -> Result<FusionScope<'_>> {
        call!(WeftStream_BeginFusion(self.as_raw()))?;
        Ok(FusionScope { stream: self, _this_thread: PhantomData })
    }
}

/// An open fusion scope. Dropping it ends it, but only [`end`](Self::end) reports an error.
///
/// It must end on the thread that began it, and so is not `Send`:
///
/// ```compile_fail,E0277
/// fn end_elsewhere(scope: weft::FusionScope<'static>) {
///     std::thread::spawn(move || drop(scope));
/// }
/// ```
#[derive(Debug)]
#[must_use = "the scope ends when this is dropped"]
pub struct FusionScope<'a> {
    stream: &'a Stream,
    _this_thread: PhantomData<*const ()>,
}

impl FusionScope<'_> {
    /// Ends the scope. The outermost queues the pending calls on shared memory.
    pub fn end(self) -> Result<()> {
        ManuallyDrop::new(self).close()
    }

    fn close(&self) -> Result<()> {
        call!(WeftStream_EndFusion(self.stream.as_raw()))
    }
}

impl Drop for FusionScope<'_> {
    fn drop(&mut self) {
        // Work that fails stays pending, and the next call that needs it reports why.
        let _ = self.close();
    }
}
