//! The scenes that a class is in, and the calls that unload them.

use std::sync::Arc;

use linesman_csharp::{Node, NodeId, TypeDef};
use linesman_unity::assets::{Asset, AssetKind};

use crate::{Analyzer, EdgeKind};

/// Those of the engine, of Addressables and of the networking packages.
const UNLOADING: [&str; 6] = [
    "LoadLevel",
    "LoadScene",
    "LoadSceneAsync",
    "ServerChangeScene",
    "UnloadScene",
    "UnloadSceneAsync",
];
const ADDITIVE: &str = "UnityEngine.SceneManagement.LoadSceneMode.Additive";

impl<'a> Analyzer<'a> {
    /// A call that the game can make while a component of this class is loaded, and that ends it.
    pub fn scene_unload(&self, class: TypeDef<'a>) -> Option<Node<'a>> {
        let calls = self.scene_unloads();
        if calls.is_empty() || self.survives_scenes(class) {
            return None;
        }
        let own = self.scenes_holding(class);
        let is_beside = |other: TypeDef<'a>| {
            let theirs = self.scenes_holding(other);
            // A class that no scene holds is made while the game runs, in any of them.
            own.is_empty()
                || theirs.is_empty()
                || theirs.iter().any(|it| own.contains(it))
                || self.survives_scenes(other)
        };
        let calls = calls.iter().filter_map(|&it| self.program().node(it));
        calls.filter(|&it| !self.reach(it).is_unreached()).find(|&call| {
            let functions = self.functions_reaching(call, EdgeKind::all(), |_| true).into_iter();
            let classes = functions.filter_map(|it| self.program().enclosing_type(it));
            let mut scripts = classes.filter_map(|it| self.script_class(&it.as_type())).peekable();
            scripts.peek().is_none() || scripts.any(is_beside)
        })
    }

    /// The scenes of the game that are saved with a component of this class or a subclass.
    pub fn scenes_holding(&self, class: TypeDef<'a>) -> Vec<Asset<'a>> {
        let scripts = self.project.scripts_deriving_from(class).into_iter();
        let users = scripts.flat_map(|script| self.project.assets().using_script(script));
        let scenes = users.filter(|it| it.kind() == AssetKind::Scene);
        scenes.filter(|&it| !self.asset_reach(it).is_unreached()).collect()
    }

    fn scene_unloads(&self) -> Arc<[NodeId]> {
        self.analysis.lifetimes.scene_unloads.get_or_insert_with((), || {
            let mentions = UNLOADING.iter().flat_map(|name| self.mentions(name));
            let calls = mentions.filter_map(Node::invocation).filter(|&it| self.is_game_code(it));
            calls.filter(|&it| self.unloads(it)).map(Node::id).collect()
        })
    }

    fn unloads(&self, call: Node<'a>) -> bool {
        let is_additive = |value| self.refers_to(self.local_origin(value), ADDITIVE);
        self.symbol(call).members().iter().all(|it| it.declaration().is_none())
            && !call.arguments().filter_map(Node::value).any(is_additive)
    }
}
