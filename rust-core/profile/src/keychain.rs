//! Keys in the system's keychain. Each is filed under its endpoint, so that no other can get it.

use std::collections::HashMap;

use linesman_llm::Endpoint;
use linesman_schema::{ApiKey, Error, ErrorCode, Result};
use parking_lot::Mutex;

const SERVICE: &str = "linesman";

#[derive(Debug)]
pub(crate) enum Keychain {
    System,
    Memory(Mutex<HashMap<String, ApiKey>>),
}

impl Keychain {
    /// A machine with no keychain, such as a build server, has no key in it.
    pub(crate) fn get(&self, endpoint: &Endpoint) -> Option<ApiKey> {
        match self {
            Self::System => system::get(&endpoint.to_string()).map(ApiKey::new),
            Self::Memory(keys) => keys.lock().get(&endpoint.to_string()).cloned(),
        }
    }

    /// `None` forgets the key.
    pub(crate) fn set(&self, endpoint: &Endpoint, key: Option<&ApiKey>) -> Result<()> {
        let account = endpoint.to_string();
        match (self, key) {
            (Self::System, None) if system::get(&account).is_none() => {}
            (Self::System, _) => {
                system::set(&account, key.map(ApiKey::expose)).map_err(|cause| {
                    let message = format!("The system's keychain cannot be changed: {cause}.");
                    Error::new(ErrorCode::Unwritable, message)
                        .with_hint("Set the environment variable LINESMAN_API_KEY instead.")
                })?
            }
            (Self::Memory(keys), Some(key)) => drop(keys.lock().insert(account, key.clone())),
            (Self::Memory(keys), None) => drop(keys.lock().remove(&account)),
        }
        Ok(())
    }
}

#[cfg(any(windows, target_os = "macos"))]
mod system {
    use keyring::Entry;

    pub(crate) fn get(account: &str) -> Option<String> {
        Entry::new(super::SERVICE, account).and_then(|entry| entry.get_password()).ok()
    }

    pub(crate) fn set(account: &str, key: Option<&str>) -> Result<(), String> {
        let change = |entry: Entry| match key {
            Some(key) => entry.set_password(key),
            None => entry.delete_credential(),
        };
        Entry::new(super::SERVICE, account).and_then(change).map_err(|error| error.to_string())
    }
}

/// Through libsecret's own tool, which keeps a D-Bus client and its threads out of Unity.
#[cfg(not(any(windows, target_os = "macos")))]
mod system {
    use std::io::{self, Write};
    use std::process::{Command, Output, Stdio};

    pub(crate) fn get(account: &str) -> Option<String> {
        let output = run(&["lookup"], account, "").ok().filter(|it| it.status.success())?;
        String::from_utf8(output.stdout).ok().filter(|key| !key.trim().is_empty())
    }

    pub(crate) fn set(account: &str, key: Option<&str>) -> Result<(), String> {
        let action: &[_] = if key.is_some() { &["store", "--label=Linesman"] } else { &["clear"] };
        match run(action, account, key.unwrap_or_default()) {
            Ok(output) if output.status.success() => Ok(()),
            Ok(output) => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
            Err(error) => Err(format!("libsecret's `secret-tool` did not run: {error}")),
        }
    }

    /// The key goes by a pipe, since every user can read a command line.
    fn run(action: &[&str], account: &str, input: &str) -> io::Result<Output> {
        let (reader, mut writer) = io::pipe()?;
        writer.write_all(input.as_bytes())?;
        drop(writer);
        let mut command = Command::new("secret-tool");
        command.args(action).args(["service", super::SERVICE, "username", account]);
        command.stdin(Stdio::from(reader)).output()
    }
}
