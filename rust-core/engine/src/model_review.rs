//! Reviews that may ask a model, and what is remembered of them.

use std::path::Path;

use linesman_assistant::review::{ModelReview, remember, reported_finding};
use linesman_profile::Profile;
use linesman_review::update_baseline;
use linesman_schema::protocol::{Progress, ReviewRequest};
use linesman_schema::{
    BaselineAction, BaselineUpdate, Cancel, Estimate, Feedback, Memory, ModelUse, Report, Result,
    SCHEMA_VERSION,
};
use linesman_workspace::{Root, paths};

type Reporter<'a> = &'a (dyn Fn(Progress) + Sync);

pub(crate) fn review(
    profile: &Profile,
    request: &ReviewRequest,
    cancel: &Cancel,
    progress: Reporter<'_>,
) -> Result<Report> {
    match chosen(profile, request)? {
        Some(model) => model.run(request, cancel, progress),
        None => linesman_review::review(request, cancel, progress),
    }
}

pub(crate) fn estimate(
    profile: &Profile,
    request: &ReviewRequest,
    cancel: &Cancel,
    progress: Reporter<'_>,
) -> Result<Estimate> {
    match chosen(profile, request)? {
        Some(model) => model.estimate(request, cancel, progress),
        None => Ok(Estimate { schema: SCHEMA_VERSION, ..Estimate::default() }),
    }
}

pub(crate) fn feedback(folder: &Path, reactions: &[Feedback]) -> Result<Memory> {
    remember(&Root::around(&crate::settings::existing_folder(folder)?), reactions)
}

/// A model is not asked again for the findings to accept: its latest ones are remembered.
pub(crate) fn baseline(
    path: &Path,
    action: &BaselineAction,
    cancel: &Cancel,
    progress: Reporter<'_>,
) -> Result<BaselineUpdate> {
    let BaselineAction::FindAndAccept { fingerprints, base } = action else {
        return update_baseline(path, action, cancel, progress);
    };
    let root = Root::around(&paths::absolute(path)?);
    let (mut findings, mut others) = (Vec::new(), Vec::new());
    for fingerprint in fingerprints {
        match reported_finding(&root, fingerprint) {
            Some(finding) => findings.push((&finding).into()),
            None => others.push(fingerprint.clone()),
        }
    }
    if findings.is_empty() {
        return update_baseline(path, action, cancel, progress);
    }
    let mut added = 0;
    if !others.is_empty() {
        let action = BaselineAction::FindAndAccept { fingerprints: others, base: base.clone() };
        added =
            update_baseline(path, &action, cancel, progress)?.files.iter().map(|it| it.added).sum();
    }
    let mut update =
        update_baseline(&root.path, &BaselineAction::Accept { findings }, cancel, progress)?;
    if let Some(file) = update.files.first_mut() {
        file.added += added;
    }
    Ok(update)
}

/// The user's settings are read only if the request allows a model.
fn chosen(profile: &Profile, request: &ReviewRequest) -> Result<Option<ModelReview>> {
    if request.model == ModelUse::Off {
        return Ok(None);
    }
    profile.choice()?.map(ModelReview::new).transpose()
}
