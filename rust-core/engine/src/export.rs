//! A review as a file to pass on.

use linesman_formats::{html, markdown, sarif};
use linesman_review::{Advice, Adviser, Brief, review_with};
use linesman_schema::protocol::{Export, ExportFormat, ExportRequest, Progress, ReviewRequest};
use linesman_schema::{Cancel, Result};
use linesman_secrets::masked;

/// The rules run again, so that the file is one whole review and not a front end's patchwork.
pub(crate) fn run(
    request: ExportRequest,
    cancel: &Cancel,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Export> {
    let ExportRequest { review, format, findings, texts } = request;
    let earlier: &Adviser<'_> = &|brief: &Brief<'_>| {
        let is_in_scope = |path: &str| brief.assignments.iter().any(|it| it.path == path);
        Ok(Advice {
            findings: findings.iter().filter(|it| is_in_scope(&it.path)).cloned().collect(),
            texts: texts.iter().map(|it| (it.path.clone(), it.content_hash.clone())).collect(),
            ..Advice::default()
        })
    };
    let review = ReviewRequest { fix: false, excerpts: format == ExportFormat::Html, ..review };
    let report = review_with(&review, cancel, progress, (!findings.is_empty()).then_some(earlier))?;
    let report = masked(report);
    let catalog = crate::rules(None)?.rules;
    let text = match format {
        ExportFormat::Html => html::review(&report, &catalog),
        ExportFormat::Markdown => markdown::review(&report),
        ExportFormat::Sarif => format!("{:#}\n", sarif::review(&report, &catalog)),
    };
    Ok(Export { text })
}
