//! Whose code a frame is in: by the project's assemblies, or for want of them by its path.

use linesman_reports::{Frame, anonymise, cut_short, frames};
use linesman_schema::{FrameOwner, Place, StackFrame};
use linesman_unity::FileClass;

use crate::code::Code;

const ENGINE_NAMESPACES: [&str; 7] =
    ["UnityEngine", "UnityEditor", "UnityEditorInternal", "Unity", "System", "Mono", "NUnit"];
const ENGINE_BUILDERS: [&str; 4] = ["/bokken/", "/builduser/", "/buildslave/", "/BuiltInPackages/"];

/// The frames in `text`. `fixture` is the class of the failed test.
pub(crate) fn stack(text: &str, fixture: &str, code: Option<&Code>) -> Vec<StackFrame> {
    let frames: Vec<_> = frames(text).collect();
    let is_in_fixture = |frame: &Frame| {
        let rest = frame.class.strip_prefix(fixture).filter(|_| !fixture.is_empty());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let fixture_source =
        frames.iter().filter(|it| is_in_fixture(it)).find_map(|it| it.source.as_ref());
    let judge = |frame: &Frame| {
        let Some((path, line)) = &frame.source else {
            let owner = if is_in_fixture(frame) { FrameOwner::Test } else { FrameOwner::Library };
            return StackFrame { symbol: symbol(frame), path: None, line: None, owner };
        };
        let known = code.and_then(|code| Some((code, code.file_ending(path)?)));
        let (shown, mut owner) = match known {
            Some((code, file)) => (code.path(file).to_owned(), code.owner(file)),
            None => (shown_path(path), guess(frame, path, fixture)),
        };
        if is_in_fixture(frame) || fixture_source.is_some_and(|(source, _)| source == path) {
            owner = FrameOwner::Test;
        }
        StackFrame { symbol: symbol(frame), path: Some(shown), line: Some(*line), owner }
    };
    frames.iter().map(judge).collect()
}

pub(crate) fn first_place(stack: &[StackFrame], owner: FrameOwner) -> Option<Place> {
    stack.iter().filter(|frame| frame.owner == owner).find_map(|frame| {
        Some(Place { path: frame.path.clone()?, line: frame.line?, symbol: frame.symbol.clone() })
    })
}

/// The part of a path that is inside its Unity project, if that can be told.
pub(crate) fn shown_path(path: &str) -> String {
    cut_short(&inside_project(path).map_or_else(|| anonymise(path), str::to_owned), 400)
}

fn symbol(frame: &Frame) -> String {
    cut_short(&frame.symbol(), 200)
}

fn inside_project(path: &str) -> Option<&str> {
    let folders = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
    let is_top = |it: &&str| {
        ["Assets/", "Packages/", "Library/PackageCache/"].iter().any(|top| it.starts_with(top))
    };
    [path].into_iter().chain(folders).find(is_top)
}

fn guess(frame: &Frame, path: &str, fixture: &str) -> FrameOwner {
    let inside = inside_project(path);
    let namespace = frame.class.split('.').next().unwrap_or_default();
    let is_engine = ENGINE_NAMESPACES.contains(&namespace)
        || ENGINE_BUILDERS.iter().any(|it| path.contains(it));
    if is_engine && !inside.is_some_and(|it| it.starts_with("Assets/")) {
        return FrameOwner::Library;
    }
    // The folders above a project may be called anything.
    let last_two = path.rmatch_indices('/').nth(1).map_or(path, |(at, _)| &path[at + 1..]);
    let name = path.trim_end_matches(".cs").rsplit('/').next();
    match FileClass::guess(inside.unwrap_or(last_two), &frame.class) {
        FileClass::ThirdParty => FrameOwner::Library,
        FileClass::Test => FrameOwner::Test,
        _ if name == fixture.rsplit('.').next() => FrameOwner::Test,
        FileClass::Team | FileClass::Generated => FrameOwner::Product,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_a_project_the_path_tells_whose_code_it_is() {
        use FrameOwner::{Library, Product, Test};
        for (class, path, owner) in [
            ("Bag", "/ci/tests/Game/Assets/Contests/HitTest.cs", Product),
            ("Bag", "./Packages/com.studio.core/Runtime/Bag.cs", Product),
            ("Beam", "Assets/Puzzles/Mirror/Beam.cs", Product),
            ("Bag", "/home/buildslave/Game/Assets/Plugins/Bag.cs", Product),
            ("Mirror.NetworkServer", "Assets/Mirror/Core/NetworkServer.cs", Library),
            ("Wave", "Assets/Third Party/Wave.cs", Library),
            ("TMPro.Text", "./Library/PackageCache/com.unity.ugui@1a/Text.cs", Library),
            ("UnityEngine.Object", "/home/bokken/build/Runtime/Object.cs", Library),
            ("Maker", "Assets/Game.Core.Tests/Maker.cs", Test),
            ("FakeBag", "Assets/Editor/BagChecks.cs", Test),
        ] {
            let stack = stack(&format!("{class}:Run () (at {path}:3)"), "Game.BagChecks", None);
            assert_eq!(stack[0].owner, owner, "{path}");
        }
    }
}
