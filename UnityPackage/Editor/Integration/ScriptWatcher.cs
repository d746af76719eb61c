using System.Linq;
using Linesman.Core;
using UnityEditor;

namespace Linesman.Integration
{
    /// <summary>Keeps the results in step with files that are saved, moved or deleted.</summary>
    internal sealed class ScriptWatcher : AssetPostprocessor
    {
        static void OnPostprocessAllAssets(string[] imported, string[] deleted, string[] moved, string[] movedFrom)
        {
            if (!EditorSession.IsActive) return;
            if (moved.Length > 0 || deleted.Length > 0) ProjectBadges.ForgetPaths();

            var saved = imported.Union(moved).Where(DiskPath.IsScript).ToArray();
            var changed = saved.Concat(deleted.Where(DiskPath.IsScript)).Select(UnityHost.OnDisk);
            EditorSession.Current.Explanations.ScriptsChanged(changed.ToArray());
            var reviews = EditorSession.Current.Reviews;
            reviews.Refresh();
            EditorSession.Current.Commit.Reviews.Refresh();
            if (PersonalSettings.ReviewOnSave.IsOn) reviews.UpdateSaved(saved.Select(UnityHost.OnDisk));
        }
    }
}
