//! Communication among ranks.

use std::ptr;
use std::time::Duration;

use crate::convert::{count, extents, small};
use crate::error::require;
use crate::handle::Handle;
use crate::{ffi, Array, Destination, Device, New, ReduceOptions, Reduction, Result, Stream};

const ID_NBYTES: usize = ffi::WEFT_COMM_ID_NBYTES as usize;

/// The bytes that ranks meet by. One makes them, and passes them to the others in any way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CommId(pub [u8; ID_NBYTES]);

impl CommId {
    /// An id for one communicator on devices of this kind. For a GPU, NCCL starts to listen.
    pub fn new(device: &Device) -> Result<Self> {
        let mut bytes = [0; ID_NBYTES];
        call!(WeftComm_GetUniqueId(device.as_raw(), bytes.as_mut_ptr().cast(), ID_NBYTES as u64))?;
        Ok(Self(bytes))
    }
}

/// How [`Comm::all_to_all`] cuts the first axis.
#[derive(Clone, Copy, Debug)]
pub enum Pieces<'a> {
    /// In equal pieces.
    Equal,
    /// By a count for each rank.
    Counted {
        /// How many positions go to it.
        send: &'a [usize],
        /// How many come from it.
        receive: &'a [usize],
    },
}

/// One rank's end of a communicator. Every rank makes the same calls in the same order, each on
/// its own thread. See `weft/comm.h`.
#[derive(Clone, Debug)]
pub struct Comm<D = New> {
    handle: Handle<ffi::WeftComm>,
    destination: D,
}

fn rank_or_none(rank: Option<usize>) -> i32 {
    rank.map_or(ffi::WEFT_COMM_NO_RANK, small)
}

impl Comm {
    /// Joins as `rank`, and waits for all `size`. `timeout` limits this wait and each later one.
    pub fn new(
        device: &Device,
        id: &CommId,
        size: usize,
        rank: usize,
        timeout: Option<Duration>,
    ) -> Result<Self> {
        // To C a zero means no limit.
        let timeout = timeout.map(|timeout| timeout.max(Duration::from_nanos(1)));
        let options = ffi::WeftCommOptions {
            timeout_seconds: timeout.unwrap_or_default().as_secs_f64(),
            ..Default::default()
        };
        let handle = create!(WeftComm_Create(
            device.as_raw(),
            id.0.as_ptr().cast(),
            ID_NBYTES as u64,
            small(size),
            small(rank),
            &options
        ))?;
        Ok(Self { handle, destination: New })
    }

    /// Sends the result of the call that follows to an array that exists.
    #[must_use = "nothing is written until a call is made on the result"]
    pub fn out<'a>(&self, destination: &'a Array) -> Comm<&'a Array> {
        Comm { handle: self.handle.clone(), destination }
    }

    getters! {
        /// The caller's rank.
        rank: usize = WeftComm_GetRank,
        /// The number of ranks.
        size: usize = WeftComm_GetSize,
    }

    /// This rank's device.
    pub fn device(&self) -> Device {
        unsafe { Device::retain(ffi::WeftComm_GetDevice(self.handle.raw())) }
    }

    /// Waits for a stream, but fails if the communicator does or its timeout passes.
    pub fn synchronize(&self, stream: impl AsRef<Stream>) -> Result<()> {
        call!(WeftComm_Synchronize(self.handle.raw(), stream.as_ref().as_raw()))
    }

    /// Sends `x` to a rank that receives it.
    pub fn send(&self, x: &Array, to: usize) -> Result<()> {
        call!(WeftComm_SendRecvInto(
            self.handle.raw(),
            x.as_raw(),
            small(to),
            ffi::WEFT_COMM_NO_RANK,
            ptr::null()
        ))
    }

    /// Fills `into` with what a rank sends.
    pub fn receive(&self, into: &Array, from: usize) -> Result<()> {
        call!(WeftComm_SendRecvInto(
            self.handle.raw(),
            ptr::null(),
            ffi::WEFT_COMM_NO_RANK,
            small(from),
            into.as_raw()
        ))
    }
}

impl<D: Destination> Comm<D> {
    /// Reduces element by element over the ranks, and gives each the result.
    pub fn all_reduce(
        &self,
        reduction: Reduction,
        x: &Array,
        options: ReduceOptions,
    ) -> Result<D::Output> {
        compute!(
            self,
            WeftComm_AllReduce
                | WeftComm_AllReduceInto(
                    self.handle.raw(),
                    reduction.raw(),
                    x.as_raw(),
                    &options.0
                )
        )
    }

    /// All ranks' `x`, stacked along a new first axis.
    pub fn all_gather(&self, x: &Array) -> Result<D::Output> {
        compute!(self, WeftComm_AllGather | WeftComm_AllGatherInto(self.handle.raw(), x.as_raw()))
    }

    /// A copy of the `x` of rank `root`.
    pub fn broadcast(&self, x: &Array, root: usize) -> Result<D::Output> {
        compute!(
            self,
            WeftComm_Broadcast | WeftComm_BroadcastInto(self.handle.raw(), x.as_raw(), small(root))
        )
    }

    /// Sends `x` to one rank, and receives from another. With none to receive from, a new result is
    /// zeros.
    pub fn send_recv(
        &self,
        x: &Array,
        to: Option<usize>,
        from: Option<usize>,
    ) -> Result<D::Output> {
        let (to, from) = (rank_or_none(to), rank_or_none(from));
        compute!(
            self,
            WeftComm_SendRecv | WeftComm_SendRecvInto(self.handle.raw(), x.as_raw(), to, from)
        )
    }

    /// Sends each rank its piece of the first axis, and joins the pieces that arrive.
    pub fn all_to_all(&self, x: &Array, pieces: Pieces<'_>) -> Result<D::Output> {
        let (send, receive, ranks) = match pieces {
            Pieces::Equal => (ptr::null(), ptr::null(), 0),
            Pieces::Counted { send, receive } => {
                require(send.len() == receive.len(), || {
                    format!("all_to_all: the counts {send:?} and {receive:?} differ in length")
                })?;
                (extents(send), extents(receive), count(send))
            }
        };
        compute!(
            self,
            WeftComm_AllToAll
                | WeftComm_AllToAllInto(self.handle.raw(), x.as_raw(), send, receive, ranks)
        )
    }
}
