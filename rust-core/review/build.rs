//! Fingerprints all the code that decides a review's result, so that no other build's is taken from the cache.

use std::error::Error;

use walkdir::WalkDir;

const INPUTS: [&str; 10] = [
    "src",
    "../analysis/src",
    "../csharp/src",
    "../rules/src",
    "../schema/src",
    "../secrets/src",
    "../settings/src",
    "../unity/api",
    "../unity/src",
    "../workspace/src",
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    for input in INPUTS {
        println!("cargo::rerun-if-changed={input}");
        for entry in WalkDir::new(input).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                hasher.update(&std::fs::read(entry.path())?);
            }
        }
    }
    println!("cargo::rustc-env=ANALYSIS_SOURCE_HASH={:016x}", hasher.digest());
    Ok(())
}
