//! What exposes the team or its players.

mod certificate_check_disabled;
mod credential_in_player_prefs;
mod exposure;
mod secret_in_asset;
mod secret_in_script;
mod unsafe_deserialization;

use crate::Rule;

pub(crate) const RULES: &[&Rule] = &[
    &secret_in_script::RULE,
    &secret_in_asset::RULE,
    &certificate_check_disabled::RULE,
    &unsafe_deserialization::RULE,
    &credential_in_player_prefs::RULE,
];
