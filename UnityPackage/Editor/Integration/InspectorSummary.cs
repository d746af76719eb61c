using System;
using System.IO;
using System.Linq;
using Linesman.Core;
using UnityEditor;
using UnityEngine;

namespace Linesman.Integration
{
    /// <summary>A line under the Inspector's header. It draws only what is already known.</summary>
    internal static class InspectorSummary
    {
        static GUIStyle style;
        static Editor lastDrawn;

        public static void Repaint()
        {
            if (lastDrawn != null) lastDrawn.Repaint();
        }

        [InitializeOnLoadMethod]
        static void Initialize() => Editor.finishedDefaultHeaderGUI += Draw;

        static void Draw(Editor editor)
        {
            if (editor.targets.Length > 1 || editor.target == null) return;
            var reviews = EditorSession.Current.Reviews.Merged;
            FileReview Find(string assetPath) => assetPath == "" ? null : reviews.Find(UnityHost.OnDisk(assetPath));

            if (editor.target is GameObject gameObject && !EditorUtility.IsPersistent(gameObject))
            {
                var asset = AssetObjects.AssetPathOf(gameObject);
                var scripts = gameObject.GetComponents<MonoBehaviour>().Select(ReviewMenus.ScriptOf)
                    .Where(path => DiskPath.IsScript(path) && !DiskPath.IsInPackageCache(UnityHost.OnDisk(path)))
                    .Distinct()
                    .ToArray();
                var problems = EditorApplication.isPlaying
                    ? Array.Empty<Finding>()
                    : AssetObjects.ProblemsOn(gameObject, reviews);
                if (scripts.Length + problems.Length == 0) return;
                var summary = Summaries.OfObject(problems, Find(asset), Array.ConvertAll(scripts, Find));
                Draw(editor, summary, asset == "" ? scripts : scripts.Append(asset).ToArray());
            }
            else if (FileOf(editor.target) is string path)
            {
                Draw(editor, Summaries.OfFile(Find(path)), path);
            }
        }

        // A script or prefab has two headers, its importer's and its own. A scene or other asset has one.
        static string FileOf(UnityEngine.Object target)
        {
            if (target is AssetImporter importer)
            {
                return Path.GetExtension(importer.assetPath) is ".cs" or ".prefab" ? importer.assetPath : null;
            }
            var path = AssetDatabase.GetAssetPath(target);
            return Path.GetExtension(path) is ".unity" or ".asset" ? path : null;
        }

        static void Draw(Editor editor, string summary, params string[] assetPaths)
        {
            lastDrawn = editor;
            style ??= new GUIStyle(EditorStyles.wordWrappedLabel) { richText = false };

            // Unity disables the header of a read-only script, which can still be reviewed.
            var wasEnabled = GUI.enabled;
            GUI.enabled = true;
            GUILayout.BeginHorizontal();
            GUILayout.Label(Wording.Literal(summary), style);
            var isClicked = GUILayout.Button("Review", GUILayout.ExpandWidth(false));
            GUILayout.EndHorizontal();
            GUI.enabled = wasEnabled;

            // Opening a window in the middle of the Inspector's layout would break that layout.
            if (isClicked) EditorApplication.delayCall += () => LinesmanWindow.Review(assetPaths);
        }
    }
}
