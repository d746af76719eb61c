//! Strings in code that name nothing in the project.

mod animators;
mod exemptions;
mod missing_animator_parameter;
mod missing_animator_state;
mod missing_named_method;
mod missing_resource;
mod missing_serialized_property;
mod name;
mod scene_not_in_build;
mod settings;
mod undefined_input_axis;
mod undefined_layer;
mod undefined_tag;
mod undefined_ui_input;

use crate::Rule;

pub(crate) const RULES: &[&Rule] = &[
    &undefined_tag::RULE,
    &undefined_layer::RULE,
    &undefined_input_axis::RULE,
    &undefined_ui_input::RULE,
    &scene_not_in_build::RULE,
    &missing_resource::RULE,
    &missing_animator_parameter::RULE,
    &missing_animator_state::RULE,
    &missing_named_method::RULE,
    &missing_serialized_property::RULE,
];
