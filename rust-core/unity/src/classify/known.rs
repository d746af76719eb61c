//! What the path of a file alone says about its author.

use super::Team;
use super::team::plain;
use crate::layout::{folders_above, split_path};

/// Folders that say what they are, by [`plain`] name.
const THIRD_PARTY_FOLDERS: &[&str] = &[
    "3rdparty",
    "assetstoretools",
    "demigiant",
    "prostandardassets",
    "sirenix",
    "standardassets",
    "thirdparty",
    "thirdpartyassets",
];

/// Folders where teams put what they depend on, beside code of their own.
const DEPENDENCY_FOLDERS: &[&str] = &[
    "addons",
    "assetstore",
    "dependencies",
    "extern",
    "external",
    "imported",
    "importedassets",
    "lib",
    "libraries",
    "libs",
    "packages",
    "plugin",
    "plugins",
];

/// A library's folder by [`plain`] name, and a script that it ships. The name alone proves nothing:
/// a game may well keep its own mirror puzzle in `Mirror` or its own login code in `PlayFab`.
const LIBRARIES: &[(&str, &str)] = &[
    ("amplifyshadereditor", "AmplifyShaderEditorWindow.cs"),
    ("astarpathfindingproject", "AstarPath.cs"),
    ("behaviordesigner", "BehaviorTree.cs"),
    ("besthttp", "HTTPManager.cs"),
    ("cinemachine", "CinemachineBrain.cs"),
    ("darktonic", "MasterAudio.cs"),
    ("discord", "StorageManager.cs"),
    ("discordgamesdk", "ActivityManager.cs"),
    ("dotween", "DOTweenModuleUtils.cs"),
    ("dynamicpanels", "DynamicPanelsCanvas.cs"),
    ("easysave3", "ES3.cs"),
    ("fishnet", "NetworkBehaviour.cs"),
    ("fmod", "fmod.cs"),
    ("googleplaygames", "PlayGamesPlatform.cs"),
    ("ingamedebugconsole", "DebugLogManager.cs"),
    ("inspectplus", "InspectPlusWindow.cs"),
    ("jmoassets", "CFXR_Effect.cs"),
    ("jmoassets", "CFX_AutoDestructShuriken.cs"),
    ("joystickpack", "FloatingJoystick.cs"),
    ("leantween", "LeanTween.cs"),
    ("litenetlib", "NetPeer.cs"),
    ("mirror", "NetworkIdentity.cs"),
    ("naughtyattributes", "NaughtyInspector.cs"),
    ("ngui", "NGUITools.cs"),
    ("oculus", "OVRManager.cs"),
    ("photon", "Fusion.Unity.cs"),
    ("photon", "PhotonNetwork.cs"),
    ("playfabsdk", "PlayFabSettings.cs"),
    ("playmaker", "ActionHelpers.cs"),
    ("postprocessing", "PostProcessingBehaviour.cs"),
    ("quickoutline", "Outline.cs"),
    ("rewired", "UserDataStore_PlayerPrefs.cs"),
    ("rootmotion", "IKSolver.cs"),
    ("runtimeinspector", "RuntimeHierarchy.cs"),
    ("spine", "SkeletonAnimation.cs"),
    ("spriter2unitydx", "ScmlPostProcessor.cs"),
    ("standalonefilebrowser", "StandaloneFileBrowser.cs"),
    ("steamvr", "SteamVR.cs"),
    ("steamworksnet", "CallbackDispatcher.cs"),
    ("textmeshpro", "TMP_TextInfoDebugTool.cs"),
    ("tutorialinfo", "ReadmeEditor.cs"),
    ("unirx", "ReactiveProperty.cs"),
    ("unitask", "UniTask.cs"),
    ("vcontainer", "LifetimeScope.cs"),
    ("wwise", "AkGameObj.cs"),
    ("xlua", "LuaEnv.cs"),
    ("zenject", "DiContainer.cs"),
    ("zstring", "Utf16ValueStringBuilder.cs"),
];

/// Libraries that are a single script.
const SINGLE_SCRIPTS: &[&str] = &["iTween.cs", "MiniJSON.cs", "SimpleJSON.cs"];

/// Whether the name of this folder or script shows that it is a library.
pub(super) fn is_library(path: &str, team: &Team) -> bool {
    let (above, name) = split_path(path);
    // The Package Manager imports a sample to `Assets/Samples/Package/1.2.3`.
    let is_version = name.split('.').take(2).filter(|it| it.parse::<u32>().is_ok()).count() == 2;
    let bare = plain(name.trim_end_matches(".cs"));
    above == "Packages" && name.starts_with("com.unity.") && !team.is_unity()
        || split_path(above).0 == "Assets/Samples" && is_version
        || (SINGLE_SCRIPTS.contains(&name) || THIRD_PARTY_FOLDERS.contains(&plain(name).as_str()))
            && !team.is_called(&bare)
}

/// The folder of the known library that ships this script.
pub(super) fn home_of<'a>(script: &'a str, team: &Team) -> Option<&'a str> {
    let name = split_path(script).1;
    let mut libraries =
        LIBRARIES.iter().filter(|(it, proof)| *proof == name && !team.is_called(it));
    libraries.find_map(|(library, _)| folders_above(script).find(|it| is_named(it, library)))
}

/// For a script whose neighbours are not at hand. Its namespace stands in for the proof.
pub(super) fn looks_like_library(script: &str, namespace: &str) -> bool {
    let (namespace, nobody) = (plain(namespace), Team::default());
    let is_home = |folder, library: &str| {
        is_named(folder, library)
            && (library.starts_with(&namespace) || script.contains("/Plugins/"))
    };
    home_of(script, &nobody).is_some()
        || folders_above(script).chain([script]).any(|place| {
            is_installed(place)
                || is_library(place, &nobody)
                || LIBRARIES.iter().any(|(library, _)| is_home(place, library))
        })
}

/// Whether it is a package's folder in the package cache.
pub(super) fn is_installed(folder: &str) -> bool {
    split_path(folder).0 == "Library/PackageCache"
}

pub(super) fn is_among_dependencies(path: &str) -> bool {
    folders_above(path).any(holds_dependencies)
}

/// A licence in the root, in `Assets` or in `Plugins` does not cover all that is below it.
pub(super) fn may_be_library(folder: &str) -> bool {
    !["", "Assets", ".."].contains(&split_path(folder).1) && !holds_dependencies(folder)
}

fn holds_dependencies(folder: &str) -> bool {
    DEPENDENCY_FOLDERS.contains(&plain(split_path(folder).1).as_str())
}

/// Also matches a package's folder, such as `com.cysharp.unitask`.
fn is_named(folder: &str, library: &str) -> bool {
    let name = split_path(folder).1;
    plain(name) == library || name.rsplit('.').next() == Some(library)
}
