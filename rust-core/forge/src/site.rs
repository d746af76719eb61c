//! Where a repository is. Every address is made from the configuration, and none from a reply.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use linesman_http::Endpoint;
use linesman_schema::{ApiKey, Error, ErrorCode, ForgeAccess, ForgeKind, Result};

pub struct Site {
    pub kind: ForgeKind,
    pub certificates: Option<PathBuf>,
    pub(crate) repository: String,
    pub(crate) api: Endpoint,
    pub(crate) credential: Credential,
    web: Endpoint,
}

pub(crate) enum Credential {
    None,
    Token(ApiKey),
    GitlabJob(ApiKey),
}

impl Site {
    pub fn new(access: &ForgeAccess, repository: &str) -> Result<Self> {
        let kind = access.kind;
        check_name(kind, repository)?;
        let public = format!("https://{}.com", kind.as_str());
        let web = Endpoint::parse(access.url.as_ref().unwrap_or(&public))?;
        let usual_api = match kind {
            ForgeKind::Github if web.to_string() == public => "https://api.github.com".to_owned(),
            ForgeKind::Github => format!("{web}/api/v3"),
            ForgeKind::Gitlab => format!("{web}/api/v4"),
        };
        let api = Endpoint::parse(access.api_url.as_ref().unwrap_or(&usual_api))?;
        let credential = match (&access.token, &access.job_token) {
            (Some(token), _) => Credential::Token(token.clone()),
            (None, Some(token)) => Credential::GitlabJob(token.clone()),
            (None, None) => Credential::None,
        };
        let certificates = access.certificates.clone();
        Ok(Self { kind, certificates, repository: repository.to_owned(), api, credential, web })
    }

    /// Whether there is a token of a kind that can post. The forge may still refuse it.
    pub fn has_account(&self) -> bool {
        matches!(self.credential, Credential::Token(_))
    }

    pub fn git_url(&self) -> String {
        format!("{}/{}.git", self.web, self.repository)
    }

    /// The value of git's `Authorization` header.
    pub fn git_authorization(&self) -> Option<ApiKey> {
        let (user, token) = match (&self.credential, self.kind) {
            (Credential::None, _) => return None,
            (Credential::Token(token), ForgeKind::Github) => ("x-access-token", token),
            (Credential::Token(token), ForgeKind::Gitlab) => ("oauth2", token),
            (Credential::GitlabJob(token), _) => ("gitlab-ci-token", token),
        };
        let encoded = BASE64_STANDARD.encode(format!("{user}:{}", token.expose()));
        Some(ApiKey::new(format!("Basic {encoded}")))
    }

    /// Where a browser finds a pull request.
    pub fn pull_url(&self, number: u64) -> String {
        let route = if self.kind == ForgeKind::Gitlab { "-/merge_requests" } else { "pull" };
        format!("{}/{}/{route}/{number}", self.web, self.repository)
    }

    /// Where a browser finds the files of a commit.
    pub fn files_url(&self, commit: &str) -> String {
        let route = if self.kind == ForgeKind::Gitlab { "-/blob" } else { "blob" };
        format!("{}/{}/{route}/{commit}", self.web, self.repository)
    }
}

/// A name becomes part of addresses and of a folder's path.
fn check_name(kind: ForgeKind, repository: &str) -> Result<()> {
    let is_name = |name: &str| {
        name.contains(|it| it != '.')
            && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it))
    };
    let depth = repository.split('/').count();
    if repository.split('/').all(is_name) && (depth == 2 || depth > 2 && kind == ForgeKind::Gitlab)
    {
        return Ok(());
    }
    let message = format!("`{repository}` is not the name of a repository on {}.", kind.name());
    Err(Error::new(ErrorCode::BadRequest, message).with_hint("Write it as OWNER/NAME."))
}
