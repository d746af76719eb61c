//! What Unity does not store although the code counts on it.

mod class_not_matched_to_file;
mod conditional_serialized_field;
mod editor_change_not_saved;
mod harm;
mod holders;
mod self_containing_serialized_class;
mod serialize_field_without_effect;
mod unmarked_managed_reference;
mod unserializable_field_type;
mod unsupported_json_type;

use crate::Rule;

pub(crate) const RULES: &[&Rule] = &[
    &self_containing_serialized_class::RULE,
    &serialize_field_without_effect::RULE,
    &unserializable_field_type::RULE,
    &unmarked_managed_reference::RULE,
    &conditional_serialized_field::RULE,
    &unsupported_json_type::RULE,
    &class_not_matched_to_file::RULE,
    &editor_change_not_saved::RULE,
];

const SERIALIZE_FIELD: &str = "UnityEngine.SerializeField";
const SERIALIZE_REFERENCE: &str = "UnityEngine.SerializeReference";
const UNITY_OBJECT: &str = "UnityEngine.Object";
