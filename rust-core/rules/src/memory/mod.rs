//! Native and graphics memory.

mod addressable_never_released;
mod graphics_object_never_destroyed;
mod leak;
mod managed_code_in_burst;
mod native_container_never_disposed;
mod native_resource_never_released;
mod shared_material_modified;
mod temporary_container_kept;

use crate::Rule;

pub(crate) const RULES: &[&Rule] = &[
    &native_container_never_disposed::RULE,
    &graphics_object_never_destroyed::RULE,
    &native_resource_never_released::RULE,
    &temporary_container_kept::RULE,
    &addressable_never_released::RULE,
    &managed_code_in_burst::RULE,
    &shared_material_modified::RULE,
];
