//! Where assets hold a value for a script's field.

use linesman_csharp::{Member, MemberKind, Node, Semantics, TypeDef};

use super::classes::using_any;
use super::yaml::{MONO_BEHAVIOUR, subscript};
use super::{Asset, Assets, Field, Object};
use crate::{Project, stored_element};

const FORMER_NAME: &str = "UnityEngine.Serialization.FormerlySerializedAsAttribute";
/// What the engine stores for every script.
const ENGINE_FIELDS: [&str; 4] = ["m_Enabled", "m_GameObject", "m_Name", "m_Script"];
/// Any other class of the library may store private fields that its table leaves out.
const FIELDLESS_BASES: [&str; 7] = [
    "System.Object",
    "System.ValueType",
    "UnityEngine.Behaviour",
    "UnityEngine.Component",
    "UnityEngine.MonoBehaviour",
    "UnityEngine.Object",
    "UnityEngine.ScriptableObject",
];

pub struct Stored<'a> {
    /// By asset, then by line.
    pub values: Vec<StoredValue<'a>>,
    /// False if some asset could not be read, and so may hold more.
    pub is_complete: bool,
}

#[derive(Clone)]
pub struct StoredValue<'a> {
    pub asset: Asset<'a>,
    /// None in a clip.
    pub object: Option<Object<'a>>,
    /// The whole property path. In an override or a clip it may go on past the field, as in
    /// `offset.x` or `waves.Array.size`.
    pub path: String,
    /// The name that the field has here, which may be a former one.
    pub name: String,
    /// Where the name is written.
    pub line: u32,
    /// None in a clip.
    pub value: Option<Field<'a>>,
    pub written: Written,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written {
    Directly,
    AsOverride,
    AsCurve,
}

impl Project {
    /// The name that Unity writes, then each `[FormerlySerializedAs]`.
    pub fn stored_names(&self, member: Member<'_>) -> Vec<String> {
        let own = match member.kind() {
            MemberKind::Field => member.name().to_owned(),
            _ => format!("<{}>k__BackingField", member.name()),
        };
        let attributes = member.declaration().into_iter().flat_map(Node::attributes);
        let former = attributes.filter(|&it| self.is_attribute(it, FORMER_NAME)).filter_map(|it| {
            Some(Semantics::new(self.program()).constant(it.argument(0)?)?.as_str()?.to_owned())
        });
        std::iter::once(own).chain(former).collect()
    }

    /// The field or auto-property of a class or its bases that a stored name belongs to, now or
    /// formerly. It need not be serialized.
    pub fn field_stored_as<'a>(&self, class: TypeDef<'a>, name: &str) -> Option<Member<'a>> {
        let property = name.strip_prefix('<').and_then(|it| it.strip_suffix(">k__BackingField"));
        let kind = if property.is_some() { MemberKind::Property } else { MemberKind::Field };
        let current =
            class.all_members_named(property.unwrap_or(name)).find(|it| it.kind() == kind);
        current.or_else(|| {
            let members = class.self_and_base_classes().flat_map(TypeDef::members);
            let mut fields =
                members.filter(|it| matches!(it.kind(), MemberKind::Field | MemberKind::Property));
            fields.find(|&field| self.stored_names(field).iter().any(|it| it == name))
        })
    }

    /// The fields that a property path of an object goes through, as far as they are known: for
    /// `waves.Array.data[2].size`, `waves` and `size`. Then whether that is the whole path.
    pub fn fields_along<'a>(&'a self, object: Object<'_>, path: &str) -> (Vec<Member<'a>>, bool) {
        let (first, rest) = path.split_once('.').unwrap_or((path, ""));
        let Some(id) = subscript(first, "managedReferences") else {
            return self.fields_from(self.class_of(object), path);
        };
        let managed = object.layers().flat_map(Object::managed_references).find(|it| it.id == id);
        self.fields_from(managed.and_then(|it| self.class_named(&it.class)), rest)
    }

    fn fields_from<'a>(
        &self,
        mut class: Option<TypeDef<'a>>,
        path: &str,
    ) -> (Vec<Member<'a>>, bool) {
        let (mut fields, mut steps) = (Vec::new(), path.split('.'));
        while let Some(step) = steps.next() {
            if step == "Array" && steps.next().is_some() {
                continue;
            }
            let Some(field) = class.and_then(|class| self.field_stored_as(class, step)) else {
                return (fields, false);
            };
            class = class_inside(field);
            fields.push(field);
        }
        (fields, true)
    }

    /// Whether a property path certainly names a field that the object's script no longer has.
    /// Unity ignores such a value, and keeps it until the asset is next saved, or for ever.
    pub fn is_left_over(&self, object: Object<'_>, path: &str) -> bool {
        let (fields, is_whole) = self.fields_along(object, path);
        let class = match fields.last() {
            _ if is_whole => None,
            Some(&field) => class_inside(field),
            None if path.starts_with("managedReferences[") || ENGINE_FIELDS.contains(&path) => None,
            None => self.class_of(object),
        };
        let is_known = |it: TypeDef<'_>| match it.assembly() {
            Some(_) => !it.may_lack_members(),
            None => FIELDLESS_BASES.iter().any(|name| it.is(name)),
        };
        class.is_some_and(|it| {
            it.assembly().is_some()
                && !it.has_unknown_base()
                && it.self_and_base_classes().all(is_known)
        })
    }

    /// Every value, override and curve for a field: on its class and subclasses, and inside nested
    /// classes, lists and managed references. Loads only the assets that may have one.
    pub fn stored_values<'a>(&'a self, field: Member<'a>) -> Stored<'a> {
        self.stored_values_in(self.assets(), field)
    }

    /// The same in other assets. With the code from before a change and the assets from after it,
    /// it gives the values that were not migrated.
    pub fn stored_values_in<'a>(&'a self, assets: &'a Assets, field: Member<'a>) -> Stored<'a> {
        let names = self.stored_names(field);
        let mut candidates = if field.owner().derives_from("UnityEngine.Object") {
            using_any(assets, &self.scripts_deriving_from(field.owner()))
        } else {
            assets.with_objects().collect()
        };
        candidates
            .retain(|it| it.head().is_ok_and(|head| names.iter().any(|it| head.may_name(it))));
        let is_for_field = |value: &StoredValue<'_>, class| {
            let (along, _) = match value.object {
                Some(object) => self.fields_along(object, &value.path),
                None => self.fields_from(class, &value.path),
            };
            let is_field = |it: &Member<'_>| it.id() == field.id();
            along.iter().any(is_field)
                && (value.written != Written::Directly || along.last().is_some_and(is_field))
        };
        let mut values = Vec::new();
        for asset in candidates {
            let first = values.len();
            let on_objects = direct(asset, &names).into_iter().chain(overridden(asset, &names));
            values.extend(on_objects.filter(|value| is_for_field(value, None)));
            for curve in asset.animated_fields() {
                let (path, line) = (curve.attribute.text(), curve.attribute.line());
                let value = StoredValue::new(asset, &path, line, &names, Written::AsCurve);
                values.extend(
                    value.filter(|it| is_for_field(it, self.class_of_script(curve.script))),
                );
            }
            values[first..].sort_by_key(|value| value.line);
        }
        Stored { values, is_complete: assets.are_all_readable() }
    }
}

impl<'a> StoredValue<'a> {
    /// Whether it is zero, an empty text or list, or an empty reference.
    pub fn is_blank(&self) -> bool {
        let is_zero = |it: Field<'_>| matches!(it.raw(), "" | "0" | "[]" | "{}" | "{fileID: 0}");
        self.value.is_some_and(|value| is_zero(value) && value.descendants().all(is_zero))
    }

    /// None unless the path has one of the names.
    fn new(
        asset: Asset<'a>,
        path: &str,
        line: u32,
        names: &[String],
        written: Written,
    ) -> Option<Self> {
        let name = names.iter().find(|name| path.split('.').any(|step| step == *name))?.clone();
        Some(Self { asset, object: None, path: path.into(), name, line, value: None, written })
    }
}

/// The class of a field's value, or of a list's items.
fn class_inside(field: Member<'_>) -> Option<TypeDef<'_>> {
    stored_element(&field.ty()).unwrap_or_else(|| field.ty()).definition()
}

fn direct<'a>(asset: Asset<'a>, names: &[String]) -> Vec<StoredValue<'a>> {
    let mut found = Vec::new();
    let is_named = |field: Field<'_>| names.iter().any(|name| name == field.key());
    for document in asset.yaml().iter().flat_map(|yaml| yaml.documents()) {
        if document.class() == MONO_BEHAVIOUR && document.fields().descendants().any(is_named) {
            let Some(object) = asset.object(document.id()) else { continue };
            document.fields().walk(|path, field| {
                let new = || StoredValue::new(asset, path, field.line(), names, Written::Directly);
                let value = is_named(field).then(new).flatten();
                found.extend(value.map(|it| StoredValue {
                    object: Some(object),
                    value: Some(field),
                    ..it
                }));
            });
        }
    }
    found
}

fn overridden<'a>(asset: Asset<'a>, names: &[String]) -> impl Iterator<Item = StoredValue<'a>> {
    asset.overrides().filter_map(move |entry| {
        let value = StoredValue::new(asset, &entry.path, entry.line, names, Written::AsOverride)?;
        Some(StoredValue { object: Some(entry.target?), value: Some(entry.value), ..value })
    })
}
