// The open scenes, as far as the package asks about them.

using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityEngine.SceneManagement
{
    public struct Scene
    {
        public string name { get; internal set; }
        public bool isDirty { get; internal set; }
        public string path { get; internal set; }
        public bool isLoaded => path != null;

        public GameObject[] GetRootGameObjects() => isLoaded ? SceneManager.Saved[path].Cast<GameObject>().ToArray() : new GameObject[0];
    }

    public static class SceneManager
    {
        public static int sceneCount => Open.Count;
        internal static List<Scene> Open { get; } = new List<Scene>();

        /// <summary>What opening each scene, prefab or other asset gives, by its path.</summary>
        internal static Dictionary<string, Object[]> Saved { get; } = new Dictionary<string, Object[]>();

        public static Scene GetSceneByPath(string path) => Open.Find(scene => scene.path == path);
        public static Scene GetSceneAt(int index) => Open[index];
    }
}

namespace UnityEditor.SceneManagement
{
    public static class EditorSceneManager
    {
        public static Action<Scene> sceneDirtied;
        public static Action<Scene> sceneSaved;

        public static bool SaveCurrentModifiedScenesIfUserWantsTo() => Unity.Agrees || !SceneManager.Open.Any(it => it.isDirty);

        public static Scene OpenScene(string path)
        {
            if (EditorApplication.isPlaying) throw new InvalidOperationException("This cannot be used during play mode.");
            SceneManager.Open.Clear();
            SceneManager.Open.Add(new Scene { path = path });
            return SceneManager.Open[0];
        }

        /// <summary>Edits or saves a scene, which becomes the only open one.</summary>
        internal static void SetDirty(string name, bool isDirty)
        {
            SceneManager.Open.Clear();
            SceneManager.Open.Add(new Scene { name = name, isDirty = isDirty });
            (isDirty ? sceneDirtied : sceneSaved)?.Invoke(SceneManager.Open[0]);
        }

        internal static void Reset()
        {
            SceneManager.Open.Clear();
            sceneDirtied = sceneSaved = null;
            PrefabStageUtility.Current = null;
        }
    }

    public class PrefabStage
    {
        public Scene scene { get; internal set; }
        public string assetPath { get; internal set; }
        public GameObject prefabContentsRoot => (GameObject)SceneManager.Saved[assetPath].Single();
    }

    public static class StageUtility
    {
        public static void GoToMainStage() => PrefabStageUtility.Current = null;
    }

    public static class PrefabStageUtility
    {
        internal static PrefabStage Current { get; set; }

        public static PrefabStage GetCurrentPrefabStage() => Current;
        public static PrefabStage OpenPrefab(string path) => Current = new PrefabStage { assetPath = path };

        public static PrefabStage GetPrefabStage(GameObject gameObject) =>
            Current?.prefabContentsRoot.Tree.Contains(gameObject) == true ? Current : null;
    }
}
