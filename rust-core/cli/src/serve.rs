//! The arguments of `serve`, and its log.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};
use linesman_engine::Engine;
use linesman_schema::{Error, ErrorCode, ForgeAccess, ForgeKind, Result};
use linesman_server::http::{self, TOKEN_VARIABLE, WebhookForge, WebhookOptions};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::pull_request::{secret, variable_for};

#[derive(Args)]
#[command(after_help = format!("Callers must send the token in {TOKEN_VARIABLE}, if it is set."))]
pub(crate) struct ServeOptions {
    /// Any address but a loopback one needs a token
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:7420")]
    listen: SocketAddr,
    /// How many requests are worked on at once
    #[arg(long, value_name = "COUNT", default_value_t = 2, value_parser = value_parser!(u16).range(1..=256))]
    workers: u16,
    /// How many more may wait
    #[arg(long, value_name = "COUNT", default_value_t = 16)]
    queue: u16,
    /// The largest body of a request
    #[arg(long, value_name = "MB", default_value_t = 8, value_parser = value_parser!(u16).range(1..=1024))]
    max_body: u16,
    /// How long requests may go on after the server is told to stop
    #[arg(long, value_name = "SECONDS", default_value_t = 8)]
    grace: u16,
    #[command(flatten)]
    webhooks: WebhookArguments,
}

#[derive(Args)]
#[command(next_help_heading = "Webhooks")]
struct WebhookArguments {
    /// Review the pull requests of these repositories. OWNER/* is all of an owner's
    #[arg(long, value_name = "OWNER/NAME,...", value_delimiter = ',', requires = "data")]
    github: Vec<String>,
    /// The address of a GitHub Enterprise Server
    #[arg(long, value_name = "URL", requires = "github")]
    github_url: Option<String>,
    /// Review the merge requests of these projects
    #[arg(long, value_name = "GROUP/NAME,...", value_delimiter = ',', requires = "data")]
    gitlab: Vec<String>,
    /// The address of a self-hosted GitLab
    #[arg(long, value_name = "URL", requires = "gitlab")]
    gitlab_url: Option<String>,
    /// The folder for the queue and the clones
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// How many pull requests may wait for a review
    #[arg(long, value_name = "COUNT", default_value_t = 1000)]
    backlog: usize,
}

impl WebhookArguments {
    fn options(&self) -> Result<Option<WebhookOptions>> {
        let named = [
            (ForgeKind::Github, &self.github, &self.github_url),
            (ForgeKind::Gitlab, &self.gitlab, &self.gitlab_url),
        ];
        let mut forges = Vec::new();
        for (kind, repositories, url) in named.into_iter().filter(|it| !it.1.is_empty()) {
            let required = |name| {
                let (variable, forge) = (variable_for(kind, name), kind.name());
                let message = format!("{forge}'s webhooks need the variable {variable}.");
                secret(&variable).ok_or(Error::new(ErrorCode::BadSettings, message))
            };
            let (url, token) = (url.clone(), Some(required("TOKEN")?));
            forges.push(WebhookForge {
                access: ForgeAccess {
                    kind,
                    url,
                    api_url: None,
                    token,
                    job_token: None,
                    certificates: None,
                },
                secret: required("WEBHOOK_SECRET")?,
                repositories: repositories.clone(),
            });
        }
        Ok(self.data.clone().map(|folder| WebhookOptions { forges, folder, backlog: self.backlog }))
    }
}

impl ServeOptions {
    pub(crate) fn run(&self) -> Result<()> {
        let options = http::Options {
            address: self.listen,
            token: std::env::var_os(TOKEN_VARIABLE).map(|it| it.to_string_lossy().into_owned()),
            workers: self.workers,
            queue: self.queue,
            max_body_bytes: usize::from(self.max_body) << 20,
            grace: Duration::from_secs(self.grace.into()),
            webhooks: self.webhooks.options()?,
        };
        http::serve(Engine::default(), &options, &crate::unity::cancel_on_interrupt())
    }
}

/// One JSON object to a line, on standard error.
pub(crate) fn start_log(verbosity: u8) {
    std::panic::set_hook(Box::new(|panic| tracing::error!(%panic, "panicked")));
    let others = match verbosity {
        0 => Level::WARN,
        1 => Level::INFO,
        _ => Level::DEBUG,
    };
    let levels = Targets::new().with_target("linesman_server", Level::INFO.max(others));
    let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_span_list(false);
    let lines = lines.with_writer(std::io::stderr).log_internal_errors(false);
    tracing_subscriber::registry().with(lines).with(levels.with_default(others)).init();
}
