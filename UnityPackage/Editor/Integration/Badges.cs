using System.Collections.Generic;
using Linesman.Core;
using UnityEditor;
using UnityEngine;

namespace Linesman.Integration
{
    /// <summary>
    /// The number of problems on each row of the Project window and the Hierarchy, coloured by the worst.
    /// </summary>
    internal static class Badges
    {
        const float Width = 24;
        const float Height = 14;

        static readonly Dictionary<string, string> PathsByGuid = new Dictionary<string, string>();
        static readonly Dictionary<GameObject, Tally> TalliesByObject = new Dictionary<GameObject, Tally>();
        static MergedReviews tallied;
        static GUIStyle style;

        // Null if there is nothing to draw.
        static MergedReviews Reviews =>
            Event.current.type == EventType.Repaint && EditorSession.Current.Reviews.Merged.Shown != null
            && PersonalSettings.Badges.IsOn
                ? EditorSession.Current.Reviews.Merged
                : null;

        public static void ForgetPaths() => PathsByGuid.Clear();

        public static void Repaint()
        {
            EditorApplication.RepaintProjectWindow();
            EditorApplication.RepaintHierarchyWindow();
        }

        [InitializeOnLoadMethod]
        static void Initialize()
        {
            EditorApplication.projectWindowItemOnGUI += (guid, row) => Draw(Reviews?.ProblemsIn(PathOf(guid)), row);
            EditorApplication.hierarchyChanged += TalliesByObject.Clear;
#if UNITY_6000_4_OR_NEWER
            EditorApplication.hierarchyWindowItemByEntityIdOnGUI +=
                (id, row) => Mark(EditorUtility.EntityIdToObject(id), row);
#elif UNITY_6000_3_OR_NEWER
            EditorApplication.hierarchyWindowItemOnGUI += (id, row) => Mark(EditorUtility.EntityIdToObject(id), row);
#else
            EditorApplication.hierarchyWindowItemOnGUI += (id, row) => Mark(EditorUtility.InstanceIDToObject(id), row);
#endif
        }

        // A running game's objects have no ids, and it needs the time.
        static void Mark(Object item, Rect row)
        {
            if (EditorApplication.isPlaying || !(item is GameObject gameObject) || !(Reviews is { } reviews)) return;
            if (tallied != reviews) TalliesByObject.Clear();
            tallied = reviews;
            if (!TalliesByObject.TryGetValue(gameObject, out var tally))
            {
                TalliesByObject[gameObject] = tally = new Tally(AssetObjects.ProblemsOn(gameObject, reviews));
            }
            Draw(tally, row);
        }

        static void Draw(Tally tally, Rect item)
        {
            if (tally == null || tally.Total == 0) return;
            style ??= new GUIStyle
            {
                alignment = TextAnchor.MiddleCenter,
                fontSize = 9,
                normal = { textColor = Color.white },
            };
            var badge = new Rect(item.xMax - Width - 2, item.y + 1, Width, Height);
            EditorGUI.DrawRect(badge, ColorOf(tally.Worst));
            style.Draw(badge, tally.Total > 99 ? "99+" : tally.Total.ToString(), false, false, false, false);
        }

        static string PathOf(string guid)
        {
            if (PathsByGuid.TryGetValue(guid, out var path)) return path;
            var assetPath = AssetDatabase.GUIDToAssetPath(guid);
            return PathsByGuid[guid] = assetPath == "" ? "" : UnityHost.OnDisk(assetPath);
        }

        // Dark enough for white text on either skin.
        static Color ColorOf(string severity) => severity switch
        {
            Severities.Blocker => new Color(0.70f, 0.15f, 0.12f),
            Severities.Major => new Color(0.60f, 0.38f, 0f),
            _ => new Color(0.08f, 0.35f, 0.69f),
        };
    }
}
