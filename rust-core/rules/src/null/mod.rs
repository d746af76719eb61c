//! Destroyed objects and null.

mod bypass;
mod children;
mod children_skipped_in_loop;
mod destroy_given_transform;
mod destroy_immediate_in_callback;
mod endless_child_destroy_loop;
mod null_coalescing_on_unity_object;
mod null_conditional_on_unity_object;
mod null_pattern_on_unity_object;
mod null_test_through_interface;
mod use_after_destroy;

use crate::Rule;

pub(crate) const RULES: &[&Rule] = &[
    &null_conditional_on_unity_object::RULE,
    &null_coalescing_on_unity_object::RULE,
    &null_pattern_on_unity_object::RULE,
    &destroy_given_transform::RULE,
    &endless_child_destroy_loop::RULE,
    &children_skipped_in_loop::RULE,
    &use_after_destroy::RULE,
    &destroy_immediate_in_callback::RULE,
    &null_test_through_interface::RULE,
];
