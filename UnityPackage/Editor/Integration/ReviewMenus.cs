using System.Collections.Generic;
using System.Linq;
using Linesman.Core;
using UnityEditor;
using UnityEditor.ShortcutManagement;
using UnityEngine;

namespace Linesman.Integration
{
    internal static class ReviewMenus
    {
        const string AssetsItem = "Assets/Review with Linesman";
        const string ComponentItem = "CONTEXT/MonoBehaviour/Review with Linesman";

        static readonly List<string> ComponentScripts = new List<string>();

        /// <summary>Empty for a missing script.</summary>
        public static string ScriptOf(MonoBehaviour behaviour)
        {
            var script = behaviour == null ? null : MonoScript.FromMonoBehaviour(behaviour);
            return script == null ? "" : AssetDatabase.GetAssetPath(script);
        }

        [Shortcut("Linesman/Review", KeyCode.R, ShortcutModifiers.Alt | ShortcutModifiers.Shift)]
        static void ReviewSelectionOrProject() =>
            LinesmanWindow.Review(UnityHost.SelectedAssets.DefaultIfEmpty(EditorSession.Current.Host.ProjectRoot));

        [MenuItem(AssetsItem, false, 1100)]
        static void ReviewSelection() => LinesmanWindow.Review(UnityHost.SelectedAssets);

        [MenuItem(AssetsItem, true)]
        static bool CanReviewSelection() => UnityHost.SelectedAssets.Any();

        // Unity calls this once for each selected object, and they should make one review.
        [MenuItem(ComponentItem)]
        static void ReviewComponent(MenuCommand command)
        {
            if (ComponentScripts.Count == 0) EditorApplication.delayCall += ReviewComponents;
            ComponentScripts.Add(ScriptOf(command));
        }

        // A component from a DLL has no source, and a missing script has nothing at all.
        [MenuItem(ComponentItem, true)]
        static bool CanReviewComponent(MenuCommand command) => DiskPath.IsScript(ScriptOf(command));

        static void ReviewComponents()
        {
            var scripts = ComponentScripts.ToArray();
            ComponentScripts.Clear();
            LinesmanWindow.Review(scripts);
        }

        static string ScriptOf(MenuCommand command) => ScriptOf(command.context as MonoBehaviour);
    }
}
