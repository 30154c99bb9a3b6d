//! Finds the largest step in a signal, on the best device.
//!
//! ```sh
//! cargo run -- FILE.npy
//! ```

use std::env;
use std::path::Path;
use std::process::ExitCode;

use weft::{Device, Result};

fn describe_signal(device: &Device, path: &Path) -> Result<()> {
    let x = device.load(path)?;
    println!("array          {} {:?}", x.dtype(), x.shape());
    println!("nbytes         {}", x.nbytes());

    // In float64 no step wraps around. Element 0 of an adjacent difference is no step.
    let signal = x.cast("float64")?.flatten()?;
    let steps = signal.adjacent_difference()?.slice(1..i64::MAX)?;
    println!("first steps    {:?}", steps.slice(0..3)?.to_vec()?);
    let position = steps.map("abs")?.reduce_skipping_nan("argmax")?.to_vec()?[0] as i64;
    if position < 0 {
        println!("largest step   none");
    } else {
        let step = steps.slice(position..position + 1)?.to_vec()?[0];
        println!("largest step   {step} at index {}", position + 1);
    }
    Ok(())
}

fn run(path: &Path) -> Result<()> {
    let device = Device::open()?;
    println!("device         {}", device.name());
    println!("global memory  {}", device.global_mem_size());
    println!("local memory   {}", device.local_mem_size());
    describe_signal(&device, path)?; // Its arrays are released as it returns.
    println!("bytes in use   {}", device.bytes_in_use()?);
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    match arguments.as_slice() {
        [path] => match run(Path::new(path)) {
            Ok(()) => return ExitCode::SUCCESS,
            Err(error) => eprintln!("demo: {error}"),
        },
        _ => eprintln!("usage: demo FILE.npy"),
    }
    ExitCode::FAILURE
}
