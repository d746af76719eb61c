using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Linesman.Core;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace Linesman.Integration
{
    /// <summary>From the objects that findings name to those in the Editor, and back.</summary>
    internal static class AssetObjects
    {
        /// <summary>Opens the object's scene or prefab. Null if the user declines, or the object is gone.</summary>
        public static Object Open(string assetPath, AssetObject target)
        {
            bool EndsIn(string extension) => assetPath.EndsWith(extension, StringComparison.OrdinalIgnoreCase);
            if (EndsIn(".unity")) return Find(OpenScene(assetPath), target);
            if (EndsIn(".prefab")) return Find(OpenPrefab(assetPath), target);
            return AssetDatabase.LoadAllAssetsAtPath(assetPath).FirstOrDefault(it => IdInAsset(it) == target.FileId);
        }

        /// <summary>The scene or prefab that is open with this object in it. Empty if it was never saved.</summary>
        public static string AssetPathOf(GameObject gameObject)
        {
            var stage = PrefabStageUtility.GetPrefabStage(gameObject);
            return stage != null ? stage.assetPath : gameObject.scene.path ?? "";
        }

        /// <summary>Those in its scene or prefab, and in each prefab that it comes from.</summary>
        public static Finding[] ProblemsOn(GameObject gameObject, MergedReviews reviews)
        {
            var problems = new List<Finding>();
            void Add(string assetPath, Func<string> id)
            {
                var byObject = assetPath == "" ? null : reviews.Find(UnityHost.OnDisk(assetPath))?.ProblemsByObject;
                if (byObject?.Count > 0) problems.AddRange(byObject[id()]);
            }

            Add(AssetPathOf(gameObject), () => FileId(GlobalObjectId.GetGlobalObjectIdSlow(gameObject)));
            for (var source = SourceOf(gameObject); source != null; source = SourceOf(source))
            {
                Add(AssetDatabase.GetAssetPath(source), () => IdInAsset(source));
            }
            return problems.ToArray();
        }

        static GameObject SourceOf(GameObject instance) => PrefabUtility.GetCorrespondingObjectFromSource(instance);

        static GameObject[] OpenScene(string assetPath)
        {
            var scene = SceneManager.GetSceneByPath(assetPath);
            if (!scene.isLoaded)
            {
                if (EditorApplication.isPlaying) return null;
                if (!EditorSceneManager.SaveCurrentModifiedScenesIfUserWantsTo()) return null;
                scene = EditorSceneManager.OpenScene(assetPath);
            }
            StageUtility.GoToMainStage();
            return scene.GetRootGameObjects();
        }

        // Unity itself asks about another prefab's unsaved changes.
        static GameObject[] OpenPrefab(string assetPath)
        {
            var stage = PrefabStageUtility.GetCurrentPrefabStage();
            if (stage == null || stage.assetPath != assetPath) stage = PrefabStageUtility.OpenPrefab(assetPath);
            return stage == null ? null : new[] { stage.prefabContentsRoot };
        }

        // The path is for the objects of a model, whose ids only its importer knows.
        static Object Find(GameObject[] roots, AssetObject target)
        {
            if (roots == null) return null;
            var all = roots.SelectMany(root => root.GetComponentsInChildren<Transform>(true)).ToArray();
            var ids = new GlobalObjectId[all.Length];
            GlobalObjectId.GetGlobalObjectIdsSlow(Array.ConvertAll(all, it => (Object)it.gameObject), ids);
            var index = Array.FindIndex(ids, id => FileId(id) == target.FileId);
            if (index < 0) index = Array.FindIndex(all, it => PathOf(it) == target.Path);
            return index < 0 ? null : all[index].gameObject;
        }

        static string PathOf(Transform transform) =>
            transform.parent == null ? transform.name : $"{PathOf(transform.parent)}/{transform.name}";

        static string FileId(GlobalObjectId id) => Decimal(id.targetPrefabId == 0
            ? (long)id.targetObjectId
            : (long)(id.targetObjectId ^ id.targetPrefabId) & long.MaxValue);

        static string IdInAsset(Object asset) =>
            asset != null && AssetDatabase.TryGetGUIDAndLocalFileIdentifier(asset, out _, out long id) ? Decimal(id) : "";

        static string Decimal(long id) => id.ToString(CultureInfo.InvariantCulture);
    }
}
