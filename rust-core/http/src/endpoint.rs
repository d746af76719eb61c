use std::fmt;
use std::net::IpAddr;

use linesman_schema::{Error, ErrorCode, Result};
use reqwest::Url;

/// A base URL that holds no secret, and so may be shown and saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint(Url);

impl Endpoint {
    /// Errors do not quote the text, which may hold a password.
    pub fn parse(text: &str) -> Result<Self> {
        let bad = |what| Error::new(ErrorCode::BadSettings, format!("The base URL must {what}."));
        let url = Url::parse(text.trim()).ok().filter(|it| matches!(it.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| bad("be a URL that starts with https:// or http://"))?;
        let has_user = !url.username().is_empty() || url.password().is_some();
        if has_user || url.query().is_some() || url.fragment().is_some() {
            return Err(bad("hold no user name, password, query or fragment"));
        }
        Ok(Self(url))
    }

    pub fn is_loopback(&self) -> bool {
        let host = self.0.host_str().unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
    }

    /// Scheme, host and port.
    pub fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.as_str().trim_end_matches('/'))
    }
}
