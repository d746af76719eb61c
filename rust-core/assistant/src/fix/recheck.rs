//! Running the rules again during a fix.

use linesman_schema::protocol::{ReviewRequest, UnsavedFile};
use linesman_schema::{Finding, Report, Result};

use super::Setting;

/// By the rules alone, with what the baseline accepts.
pub(super) fn review(request: ReviewRequest, setting: &Setting<'_>) -> Result<Report> {
    let request =
        ReviewRequest { directory: setting.root.into(), include_accepted: true, ..request };
    linesman_review::review(&request, setting.cancel, &|_| ())
}

/// Those of its rule in its file.
pub(super) fn findings_like(
    finding: &Finding,
    unsaved: Vec<UnsavedFile>,
    setting: &Setting<'_>,
) -> Result<Vec<Finding>> {
    let (paths, select) = (vec![finding.path.clone().into()], vec![finding.rule.clone()]);
    Ok(review(ReviewRequest { paths, select, unsaved, ..Default::default() }, setting)?.findings)
}
