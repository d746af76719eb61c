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
            if (moved.Length > 0 || deleted.Length > 0) Badges.ForgetPaths();

            var session = EditorSession.Current;
            var saved = imported.Union(moved).Where(DiskPath.IsScript).Select(UnityHost.OnDisk).ToArray();
            var changed = saved.Concat(deleted.Where(DiskPath.IsScript).Select(UnityHost.OnDisk)).ToArray();
            session.Imports.Forget(changed);
            session.Explanations.ScriptsChanged(changed);
            session.Reviews.Refresh();
            if (imported.Length + deleted.Length + moved.Length > 0) session.Commit.FilesChanged();
            if (PersonalSettings.ReviewOnSave.IsOn) session.Reviews.UpdateSaved(saved);
        }
    }
}
