use linesman_schema::{Delivery, PullReview};

use super::report::verdict_line;
use super::{BOLD, YELLOW, labelled};
use crate::output::{plain, plain_lines};

/// Whatever did not reach the pull request is printed whole.
pub(crate) fn pull_review(result: &PullReview) -> String {
    let mut text = String::new();
    if result.delivery == Delivery::DryRun {
        for comment in &result.comments {
            let (path, line, end_line) = (plain(&comment.path), comment.line, comment.end_line);
            let range = if line < end_line { format!("-{end_line}") } else { String::new() };
            let (_marker, body) = comment.body.split_once('\n').unwrap_or_default();
            text +=
                &format!("{BOLD}Comment on {path}:{line}{range}{BOLD:#}\n{}\n", plain_lines(body));
        }
    }
    if matches!(result.delivery, Delivery::DryRun | Delivery::ReadOnly | Delivery::NoPullRequest) {
        text += &(plain_lines(&result.summary) + "\n");
    }
    text.extend(result.notes.iter().map(|note| labelled(YELLOW, "warning", note)));
    text.extend(result.review.as_ref().map(verdict_line));
    text + match result.delivery {
        Delivery::Posted => "The review is on the pull request.\n",
        Delivery::DryRun => "Nothing was posted, as this is a dry run.\n",
        Delivery::ReadOnly => "The review was not posted: that takes a token that can write.\n",
        Delivery::Superseded => "Nothing was posted, as the pull request has changed since.\n",
        Delivery::NoPullRequest => {
            "The commit is the head of no pull request, so only the rules ran.\n"
        }
        Delivery::Closed => "The pull request is closed, so it was not reviewed.\n",
    }
}
