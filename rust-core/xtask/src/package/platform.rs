//! The systems that Unity's Editor runs on, and where each one's binaries go in the package.

use std::env::consts::{ARCH, OS};
use std::fmt;

use anyhow::{Context, Result};

use crate::cargo::LIBRARY_NAME;

/// Unity does not import it, so nothing in it can reach a player.
pub(super) const BINARIES: &str = "Binaries~";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Os {
    Windows,
    Mac,
    Linux,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Platform {
    pub(crate) os: Os,
    /// As Rust names it.
    pub(crate) cpu: &'static str,
}

impl Platform {
    pub(crate) const WINDOWS: Self = Self { os: Os::Windows, cpu: "x86_64" };
    pub(crate) const LINUX: Self = Self { os: Os::Linux, cpu: "x86_64" };
    /// It has no Editor, so only the command line is released, for CI.
    pub(super) const LINUX_ARM: Self = Self { os: Os::Linux, cpu: "aarch64" };
    pub(crate) const RELEASED: [Self; 4] = [
        Self::WINDOWS,
        Self { os: Os::Mac, cpu: "aarch64" },
        Self { os: Os::Mac, cpu: "x86_64" },
        Self::LINUX,
    ];

    pub(super) fn all() -> impl Iterator<Item = Self> {
        Self::RELEASED.into_iter().chain([Self { os: Os::Windows, cpu: "aarch64" }])
    }

    pub(crate) fn named(name: &str) -> Result<Self> {
        let known = || Self::all().chain([Self::LINUX_ARM]);
        known().find(|platform| platform.to_string() == name).with_context(|| {
            let known: Vec<_> = known().map(|platform| platform.to_string()).collect();
            format!("Linesman is built for {}, not for {name}", known.join(", "))
        })
    }

    pub(crate) fn host() -> Result<Self> {
        Self::named(&format!("{OS}-{ARCH}"))
    }

    pub(crate) fn library_name(self) -> String {
        match self.os {
            Os::Windows => format!("{LIBRARY_NAME}.dll"),
            Os::Mac => format!("lib{LIBRARY_NAME}.dylib"),
            Os::Linux => format!("lib{LIBRARY_NAME}.so"),
        }
    }

    pub(crate) fn cli_name(self) -> &'static str {
        if self.os == Os::Windows { "linesman.exe" } else { "linesman" }
    }

    pub(crate) fn library_path(self) -> String {
        format!("{BINARIES}/{self}/{}", self.library_name())
    }

    pub(super) fn cli_path(self) -> String {
        format!("{BINARIES}/{self}/{}", self.cli_name())
    }

    pub(super) fn is_cli(path: &str) -> bool {
        Self::all().any(|platform| platform.cli_path() == path)
    }

    /// Rust's name for it, when it is built on Linux.
    pub(crate) fn cross_target(self) -> String {
        let system = match self.os {
            Os::Windows => "pc-windows-gnu",
            Os::Mac => "apple-darwin",
            Os::Linux => "unknown-linux-gnu",
        };
        format!("{}-{system}", self.cpu)
    }
}

/// The name in folders and downloads, such as `macos-aarch64`.
impl fmt::Display for Platform {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let os = match self.os {
            Os::Windows => "windows",
            Os::Mac => "macos",
            Os::Linux => "linux",
        };
        write!(formatter, "{os}-{}", self.cpu)
    }
}
