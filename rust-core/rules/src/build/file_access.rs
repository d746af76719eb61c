//! Calls into `System.IO`, with as much of their path as is known.

use linesman_analysis::TextPart;
use linesman_unity::Traits;
use linesman_unity::builds::RELEASE_PLAYERS;

use crate::prelude::*;

/// What stands in a path for `Application.dataPath`.
pub(super) const DATA: &str = "<data>";
/// What stands in a path for `Application.streamingAssetsPath`.
pub(super) const STREAMING: &str = "<streaming>";
/// What stands in a path for anything else that is not constant.
pub(super) const UNKNOWN: &str = "*";

pub(super) struct FileAccess {
    /// With forward slashes.
    pub path: String,
    pub writes: bool,
}

impl FileAccess {
    pub(super) fn at<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Self> {
        let describes_file = || {
            let class =
                node.written_type().filter(|it| node.is(Kind::New) && it.name().ends_with("Info"));
            class.is_some_and(|it| cx.type_of(it).derives_from("System.IO.FileSystemInfo"))
        };
        // Each configuration may have a path of its own, and the Editor's is no player's.
        let is_access = cx.has_trait(node, Traits::DISK) || describes_file();
        let path = node
            .argument(0)
            .filter(|_| is_access && node.configuration().intersects(RELEASE_PLAYERS))?;
        let mode = node.argument(1).filter(|&it| cx.type_of(it).is("System.IO.FileMode"));
        let writes =
            cx.has_trait(node, Traits::WRITES_FILE) || mode.is_some_and(|it| it.name() != "Open");
        let spell = |part| match part {
            TextPart::Known(text) => text.replace('\\', "/"),
            TextPart::Other(it) if cx.refers_to(it, "UnityEngine.Application.dataPath") => {
                DATA.into()
            }
            TextPart::Other(it)
                if cx.refers_to(it, "UnityEngine.Application.streamingAssetsPath") =>
            {
                STREAMING.into()
            }
            TextPart::Other(_) => UNKNOWN.into(),
        };
        Some(Self { path: cx.text_of(path).into_iter().map(spell).collect(), writes })
    }
}
