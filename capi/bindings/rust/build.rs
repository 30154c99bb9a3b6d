//! Finds the C library through pkg-config.

use std::env;
use std::process::{self, Command};

/// The first release that has every function which this crate calls.
const REQUIREMENT: &str = "weft >= 1.1.0";

fn ask_pkg_config() -> Result<String, String> {
    let program = env::var("PKG_CONFIG").unwrap_or_else(|_| "pkg-config".into());
    let answer = Command::new(&program)
        .args(["--print-errors", "--variable=libdir", REQUIREMENT])
        .output()
        .map_err(|cause| format!("cannot run {program}: {cause}"))?;
    if !answer.status.success() {
        return Err(String::from_utf8_lossy(&answer.stderr).into_owned());
    }
    // pkg-config escapes spaces for a shell.
    let folder = String::from_utf8_lossy(&answer.stdout);
    Ok(folder.trim().replace("\\ ", " "))
}

fn main() {
    for variable in ["PKG_CONFIG", "PKG_CONFIG_PATH", "PKG_CONFIG_LIBDIR"] {
        println!("cargo:rerun-if-env-changed={variable}");
    }
    match ask_pkg_config() {
        Ok(folder) => {
            println!("cargo:rustc-link-search=native={folder}");
            println!("cargo:rustc-link-lib=dylib=weft");
        }
        Err(reason) => {
            eprintln!("Weft was not found: {}", reason.trim());
            eprintln!("Set PKG_CONFIG_PATH to the folder of weft.pc.");
            process::exit(1);
        }
    }
}
