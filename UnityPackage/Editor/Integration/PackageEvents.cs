using System.Collections.Generic;
using System.Linq;
using Linesman.Core;
using UnityEditor;
using UnityEditor.PackageManager;
using UnityEngine;
using PackageInfo = UnityEditor.PackageManager.PackageInfo;

namespace Linesman.Integration
{
    /// <summary>The package's own arrival and removal.</summary>
    internal static class PackageEvents
    {
        [InitializeOnLoadMethod]
        static void Initialize()
        {
            if (!EditorSession.IsMainEditor) return;
            Events.registeringPackages += Leaving;
            Events.registeredPackages += Arrived;
        }

        // Unity raises it after the reload, so this is the new package's code.
        static void Arrived(PackageRegistrationEventArgs change)
        {
            if (HasUs(change.added) && !Application.isBatchMode) EditorApplication.delayCall += LinesmanWindow.Open;
        }

        // Checking out a branch without the package raises this too, so nothing is deleted here.
        static void Leaving(PackageRegistrationEventArgs change)
        {
            if (!HasUs(change.removed) || HasUs(change.added)) return;
            LinesmanWindow.CloseIfOpen();
            EditorSession.End();
        }

        [MenuItem("Tools/Linesman/Remove Linesman's files...")]
        static void RemoveFiles()
        {
            var host = EditorSession.Current.Host;
            if (!Removal.IsWanted(host)) return;
            LinesmanWindow.CloseIfOpen();
            EditorSession.Discard();
            StoredSettings.RemoveAll();
            if (Removal.Run(host) is { } failure)
            {
                Debug.LogWarning($"Linesman has left some of its files behind. {Wording.Literal(failure.Message)}");
            }
        }

        static bool HasUs(IEnumerable<PackageInfo> packages) =>
            packages.Any(package => package.name == Installation.PackageName);
    }
}
