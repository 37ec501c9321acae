//! What cargo knows of the crates in this build.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::Outcome;

pub fn metadata() -> Outcome<Value> {
    let output = Command::new(env::var_os("CARGO").ok_or("cargo sets CARGO")?)
        .args(["metadata", "--format-version=1", "--locked", "--filter-platform", &env::var("TARGET")?])
        .args(["--no-default-features", "--features", &env::var("CARGO_CFG_FEATURE").unwrap_or_default()])
        .output()?;
    if !output.status.success() {
        return Err(format!("cannot list the crates: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// A folder in a crate's source. Those that carry C do not say where it is.
pub fn folder(metadata: &Value, name: &str, folder: &str) -> Outcome<PathBuf> {
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let found = packages.find(|package| package["name"] == name).and_then(|found| found["manifest_path"].as_str());
    Ok(Path::new(found.ok_or(format!("cargo does not list {name}"))?).with_file_name(folder))
}
