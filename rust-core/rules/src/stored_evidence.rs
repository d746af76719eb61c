//! Words for the assets and values that a fault puts at stake.

use linesman_unity::assets::{Asset, AssetKind, Stored, StoredValue, Written};

use crate::fault::{Fault, shortened};

/// More would bury the finding. The message has the full count.
pub(crate) const MAX_EVIDENCE: usize = 8;

/// "3 prefabs, 1 scene and 2 other assets", counting each asset once.
pub(crate) fn count_assets<'a>(assets: impl IntoIterator<Item = Asset<'a>>) -> String {
    let mut assets = Vec::from_iter(assets);
    assets.sort_by_key(|asset| asset.path());
    assets.dedup();
    let noun = |asset: &Asset<'_>| match asset.kind() {
        AssetKind::Prefab => "prefab",
        AssetKind::Scene => "scene",
        _ if asset.has_extension("anim") => "clip",
        _ if asset.has_extension("mat") => "material",
        _ => "asset",
    };
    let mut parts = Vec::new();
    for kind in ["prefab", "scene", "clip", "material", "asset"] {
        let other = if kind == "asset" && !parts.is_empty() { "other " } else { "" };
        match assets.iter().filter(|asset| noun(asset) == kind).count() {
            0 => {}
            1 => parts.push(format!("1 {other}{kind}")),
            many => parts.push(format!("{many} {other}{kind}s")),
        }
    }
    match parts.split_last() {
        None => "no asset".into(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    }
}

/// "`speed` is stored in 3 prefabs and 1 scene; Enemy/Boss holds 7.5", with no full stop. None if
/// nothing stores it.
pub(crate) fn describe_stored(name: &str, stored: &Stored<'_>) -> Option<String> {
    let example = holding(by_interest(stored).first()?);
    let assets = count_assets(stored.values.iter().map(|value| value.asset));
    Some(format!("`{name}` is stored in {assets}; {example}"))
}

impl<'a, P> Fault<'a, P> {
    /// Shows the first few values, the telling ones before those that are zero or empty.
    pub(crate) fn with_stored(self, stored: &Stored<'_>) -> Self {
        by_interest(stored).into_iter().take(MAX_EVIDENCE).fold(self, |fault, value| {
            fault.with_file_evidence(value.asset.path(), value.line, holding(value))
        })
    }
}

fn by_interest<'s, 'a>(stored: &'s Stored<'a>) -> Vec<&'s StoredValue<'a>> {
    let mut values = Vec::from_iter(&stored.values);
    values.sort_by_key(|value| value.is_blank());
    values
}

/// "Enemy/Boss holds 7.5"
fn holding(stored: &StoredValue<'_>) -> String {
    let (Some(object), Some(field)) = (stored.object, stored.value) else {
        return format!("{} animates it", stored.asset.name());
    };
    let value = match (field.reference(), field.children().count()) {
        (Some(reference), _) if reference.is_empty() => "no reference".into(),
        (Some(reference), _) => {
            let link = stored.asset.follow(reference);
            let local = link.object().filter(|it| it.asset() == stored.asset).map(|it| it.path());
            let name = local.or_else(|| Some(link.asset()?.name().into()));
            name.map_or_else(|| "a reference".into(), |name| format!("a reference to {name}"))
        }
        (None, 0) if field.raw().is_empty() => "an empty value".into(),
        (None, 1) if field.raw().is_empty() => "1 value".into(),
        (None, many) if field.raw().is_empty() => format!("{many} values"),
        (None, _) => shortened(&field.text()),
    };
    let part = stored.path.rsplit_once(&format!("{}.", stored.name)).map(|(_, part)| part);
    match part
        .filter(|_| stored.written == Written::AsOverride && !stored.path.ends_with(&stored.name))
    {
        Some(part) => format!("{} holds {value} for `{part}`", object.path()),
        None => format!("{} holds {value}", object.path()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::project;

    #[test]
    fn the_assets_are_counted_and_a_telling_value_is_named() {
        let project = project(
            "//- Assets/Mover.cs
            class Mover : MonoBehaviour { public float speed; public Mover next; public int unused; }
            //- Assets/Bat.prefab
            Bat:
              Mover:
                speed: 0
            //- Assets/Enemy.prefab
            Enemy/Boss:
              Mover:
                speed: 7.5
            //- Assets/Level.unity
            Guard = Assets/Enemy.prefab:
              Enemy/Boss:Mover.speed: 9
              Enemy/Boss:Mover.next: <Guard>Enemy/Boss:Mover>",
        );
        let describe = |name| {
            let field = project.class_named("Mover").unwrap().members_named(name).next().unwrap();
            describe_stored(name, &project.stored_values(field))
        };
        assert_eq!(
            describe("speed").unwrap(),
            "`speed` is stored in 2 prefabs and 1 scene; Enemy/Boss holds 7.5"
        );
        assert_eq!(
            describe("next").unwrap(),
            "`next` is stored in 1 scene; Guard/Boss holds a reference to Guard/Boss"
        );
        assert_eq!(describe("unused"), None);

        let speed = project.class_named("Mover").unwrap().members().next().unwrap();
        let fault = Fault::new(speed.declaration().unwrap(), "", "");
        let fault = fault.with_stored(&project.stored_values(speed));
        let site = fault.place.site(project.program());
        let (rule, lines) =
            (crate::all().next().unwrap(), linesman_schema::LineIndex::new(site.text));
        let finding = fault.into_finding(rule, rule.severity, project.program(), site, &lines);
        let notes = Vec::from_iter(finding.evidence.into_iter().map(|it| it.note));
        assert_eq!(notes, ["Enemy/Boss holds 7.5", "Guard/Boss holds 9", "Bat holds 0"]);
    }
}
