//! The arguments of `pr`, and what a CI job's variables say in their place.

mod ci_job;

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use linesman_schema::protocol::Request;
use linesman_schema::{
    ApiKey, Error, ErrorCode, ForgeAccess, ForgeKind, PullReviewRequest, Result,
};

use self::ci_job::CiJob;
pub(crate) use self::ci_job::show_in_github_job;
use crate::arguments::model_use;

#[derive(Args)]
pub(crate) struct PullOptions {
    /// The pull or merge request [default: the one that the CI job is for]
    number: Option<u64>,
    /// [default: the CI job's]
    #[arg(long, value_name = "OWNER/NAME")]
    repository: Option<String>,
    /// [default: the CI job's, else github]
    #[arg(long, value_parser = forge_kind())]
    forge: Option<ForgeKind>,
    /// The address of a self-hosted forge
    #[arg(long, value_name = "URL")]
    forge_url: Option<String>,
    /// NUnit XML or Editor logs to explain in the summary
    #[arg(long, value_name = "FILE", num_args = 1..)]
    tests: Vec<PathBuf>,
    /// Print what would be posted, and post nothing
    #[arg(long)]
    dry_run: bool,
    /// Use the built-in rules only
    #[arg(long)]
    no_model: bool,
    /// Give each stage of the model's review its own specialist, with tools. Costs much more
    #[arg(long, conflicts_with = "no_model")]
    deep: bool,
    /// Ask the model about the whole change again, not just what is new since the last push
    #[arg(long, conflicts_with = "no_model")]
    afresh: bool,
}

impl PullOptions {
    pub(crate) fn request(&self) -> Result<Request> {
        let in_gitlab = variable("GITLAB_CI").map(|_| ForgeKind::Gitlab);
        let kind = self.forge.or(in_gitlab).unwrap_or(ForgeKind::Github);
        let mut job = CiJob::of(kind);
        if self.forge_url.is_some() && self.forge_url != job.url {
            job = CiJob { url: self.forge_url.clone(), ..CiJob::default() };
        }
        let is_named = self.number.is_some() || self.repository.is_some();
        let (number, candidate) = (self.number.or(job.number), job.candidate.filter(|_| !is_named));
        let repository = self.repository.clone().or(job.repository);
        let repository =
            repository.filter(|_| number.is_some() || candidate.is_some()).ok_or_else(|| {
                Error::new(ErrorCode::BadRequest, "This is not a CI job for a pull request.")
                    .with_hint("Name one: linesman pr 12 --repository OWNER/NAME")
            })?;
        let CiJob { url, api_url, certificates, token: job_token, page: job_url, .. } = job;
        Ok(Request::PullReview(PullReviewRequest {
            forge: ForgeAccess { kind, url, api_url, token: token(kind), job_token, certificates },
            repository,
            number,
            candidate,
            job_url,
            directory: ".".into(),
            owns_directory: false,
            test_results: self.tests.clone(),
            model: model_use(self.no_model, self.deep),
            afresh: self.afresh,
            dry_run: self.dry_run,
        }))
    }
}

fn token(kind: ForgeKind) -> Option<ApiKey> {
    let own = variable_for(kind, "TOKEN");
    secret(&own).or_else(|| secret(own.trim_start_matches("LINESMAN_")))
}

/// Such as `LINESMAN_GITHUB_TOKEN`.
pub(crate) fn variable_for(kind: ForgeKind, name: &str) -> String {
    format!("LINESMAN_{}_{name}", kind.as_str().to_uppercase())
}

pub(crate) fn secret(name: &str) -> Option<ApiKey> {
    variable(name).map(ApiKey::new)
}

fn forge_kind() -> impl TypedValueParser<Value = ForgeKind> {
    PossibleValuesParser::new(ForgeKind::ALL.map(ForgeKind::as_str)).try_map(|name| {
        ForgeKind::ALL.into_iter().find(|it| it.as_str() == name).ok_or("not a forge")
    })
}

/// A secret that a job may not see is empty.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}
