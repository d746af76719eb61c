//! Micro-optimisations and tidiness. Their gains are small, so all are off by default.

mod animator_name_not_hashed;
mod component_lookup_by_typeof;
mod key_named_by_string;
mod lookup_then_null_test;
mod message_not_protected;
mod method_named_by_string;
mod pixels_set_as_floats;
mod pose;
mod pose_read_in_two_steps;
mod pose_set_in_two_steps;
mod redundant_game_object;
mod required_component_not_declared;
mod statements;
mod static_field;
mod vector_converted_by_hand;
mod vector_scaled_repeatedly;
mod wait_created_each_time;

use crate::Rule;

pub(crate) const RULES: &[&Rule] = &[
    &animator_name_not_hashed::RULE,
    &component_lookup_by_typeof::RULE,
    &key_named_by_string::RULE,
    &lookup_then_null_test::RULE,
    &message_not_protected::RULE,
    &method_named_by_string::RULE,
    &pixels_set_as_floats::RULE,
    &pose_read_in_two_steps::RULE,
    &pose_set_in_two_steps::RULE,
    &redundant_game_object::RULE,
    &required_component_not_declared::RULE,
    &vector_converted_by_hand::RULE,
    &vector_scaled_repeatedly::RULE,
    &wait_created_each_time::RULE,
];
