//! Downloads from the forge's own Git LFS server. No file of the repository has a say in where that
//! is, so a pull request cannot send the token elsewhere.

use std::collections::BTreeMap;
use std::time::Duration;

use linesman_http::{block_on, root_cause, secret_header};
use linesman_schema::{Cancel, Error, ErrorCode, Result};
use reqwest::{Client, RequestBuilder, Url};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::Site;
use crate::api::client;

const MEDIA_TYPE: &str = "application/vnd.git-lfs+json";
/// The most that GitHub takes in one request.
const BATCH_SIZE: usize = 100;
const TIMEOUT: Duration = Duration::from_secs(600);
const MAX_REDIRECTS: usize = 5;

#[derive(Clone, Serialize)]
pub struct LfsObject {
    pub oid: String,
    pub size: u64,
}

#[derive(Deserialize)]
struct Batch {
    objects: Vec<Offer>,
}

/// One that the server lacks has no actions.
#[derive(Deserialize)]
struct Offer {
    oid: String,
    #[serde(default)]
    actions: BTreeMap<String, Action>,
}

#[derive(Deserialize)]
struct Action {
    href: String,
    #[serde(default)]
    header: BTreeMap<String, String>,
}

/// Gives `keep` the content of each object that the server has. Nothing has checked its hash.
pub fn download_lfs(
    site: &Site,
    objects: &[LfsObject],
    cancel: &Cancel,
    mut keep: impl FnMut(&LfsObject, &[u8]) -> Result<()>,
) -> Result<()> {
    for objects in objects.chunks(BATCH_SIZE) {
        let http = client(site, |builder| builder.timeout(TIMEOUT))?;
        let body = json!({ "operation": "download", "transfers": ["basic"], "objects": objects });
        let mut request = http.post(format!("{}/info/lfs/objects/batch", site.git_url()));
        request = request.header("accept", MEDIA_TYPE).header("content-type", MEDIA_TYPE);
        if let Some(value) = site.git_authorization().and_then(|it| secret_header(it.expose())) {
            request = request.header("authorization", value);
        }
        let reply = block_on(cancel, receive(&http, request.body(body.to_string())))??;
        let batch: Batch = serde_json::from_slice(&reply).map_err(|error| failed(&error))?;
        for Offer { oid, actions } in batch.objects {
            let wanted = objects.iter().find(|it| it.oid == oid).zip(actions.get("download"));
            let Some((object, Action { href, header })) = wanted else { continue };
            let request =
                header.iter().fold(http.get(href), |it, (name, value)| it.header(name, value));
            keep(object, &block_on(cancel, receive(&http, request))??)?;
        }
    }
    Ok(())
}

/// GitLab redirects to its object storage, which gets none of the first request's headers.
async fn receive(http: &Client, mut request: RequestBuilder) -> Result<Vec<u8>> {
    // The address may be signed, and so as secret as the token.
    let hide_address = |error: reqwest::Error| failed(&error.without_url());
    for _ in 0..=MAX_REDIRECTS {
        let response =
            request.send().await.and_then(|it| it.error_for_status()).map_err(hide_address)?;
        let location =
            response.headers().get("location").filter(|_| response.status().is_redirection());
        let next: Option<Url> = location.and_then(|it| response.url().join(it.to_str().ok()?).ok());
        match next {
            Some(next) => request = http.get(next),
            None => return Ok(response.bytes().await.map_err(hide_address)?.into()),
        }
    }
    Err(Error::new(ErrorCode::Forge, "The Git LFS server redirects in a circle."))
}

fn failed(error: &(dyn std::error::Error + 'static)) -> Error {
    let message = format!("Cannot download from Git LFS: {}.", root_cause(error));
    Error::new(ErrorCode::Forge, message)
}
