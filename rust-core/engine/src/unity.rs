//! Unity in batch mode, with the user's Editor and model.

use linesman_assistant::explain::explain;
use linesman_profile::Profile;
use linesman_runner::{EditorSearch, Runner};
use linesman_schema::protocol::Progress;
use linesman_schema::{Cancel, Result, UnityRequest, UnityRun};

pub(crate) fn run(
    profile: &Profile,
    request: &UnityRequest,
    cancel: &Cancel,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<UnityRun> {
    let editors = &EditorSearch::new(profile.unity()?);
    let explain = &|request: &_| explain(profile, request, cancel, progress);
    Runner { editors, wrapper: &[], explain, cancel, progress }.run(request)
}
