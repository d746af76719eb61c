//! Names that one of the project's settings must list.

use linesman_unity::assets::{Assets, Setting};

use super::exemptions::{is_excused, uses};
use super::name::Name;
use crate::prelude::*;

pub(super) struct List {
    pub noun: &'static str,
    pub read: fn(&Assets) -> Option<Setting<Vec<String>>>,
    /// The page of the Project Settings window.
    pub page: &'static str,
    /// What an Editor script that adds to the list has to spell, one or another.
    pub edited_through: &'static [&'static str],
}

impl List {
    /// `effect` completes "so".
    pub(super) fn check<'a>(
        &self,
        cx: &Context<'a>,
        name: Name<'a>,
        effect: &str,
    ) -> Option<Fault<'a>> {
        let list = (self.read)(cx.assets())?;
        if list.contains(&name.text)
            || is_excused(cx, name.site)
            || self.is_added_by_script(cx, &name)
        {
            return None;
        }
        let Self { noun, page, .. } = self;
        let fault = name.fault(
            format!("The project has no {noun} {name}, so {effect}."),
            name.nearest(list.value.iter().map(String::as_str).filter(|it| !it.is_empty())),
            &format!("Add it in Project Settings > {page}, or correct the name."),
        );
        Some(fault.with_file_evidence(list.path, list.line, format!("Each {noun} is listed here.")))
    }

    fn is_added_by_script(&self, cx: &Context<'_>, name: &Name<'_>) -> bool {
        let program = cx.program();
        let files = self.edited_through.iter().flat_map(|it| program.files_mentioning(it));
        let mut editors = files.filter(|&file| {
            uses(cx, file, "SerializedObject") || uses(cx, file, "InternalEditorUtility")
        });
        let (quoted, variable) = (format!("\"{}\"", name.text), name.site.name());
        editors.any(|file| {
            !variable.is_empty() && uses(cx, file, variable)
                || program.script(file).is_some_and(|it| it.text().contains(&quoted))
        })
    }
}
