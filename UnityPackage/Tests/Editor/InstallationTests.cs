using System;
using System.IO;
using System.Linq;
using Linesman.Core;
using Linesman.Integration;
using Linesman.UI;
using NUnit.Framework;
using UnityEditor;
using UnityEngine.UIElements;

namespace Linesman.EditModeTests
{
    /// <summary>What only a real Editor can confirm. Run them from Unity's Test Runner.</summary>
    [TestFixture]
    internal sealed class InstallationTests
    {
        [Test]
        public void TheNativeLibraryLoadsAndListsItsRules() => Assert.That(Ask(Request.Rules()).Rules.Rules, Is.Not.Empty);

        [Test]
        public void TheSampleIsReviewed()
        {
            var folder = DiskPath.Of(Path.GetTempPath(), $"Linesman 游戏 {Guid.NewGuid():N}");
            var assets = Directory.CreateDirectory(Path.Combine(folder, "Assets")).FullName;
            try
            {
                foreach (var file in Directory.GetFiles(DiskPath.Of(new UnityHost().PackageRoot, "Samples~/FirstReview")))
                {
                    File.Copy(file, Path.Combine(assets, Path.GetFileName(file)));
                }
                var report = Ask(Request.Review(folder, Array.Empty<string>(), true, "", ModelUses.Off)).Review;
                Assert.That(report.Findings.Select(finding => finding.Rule), Has.Member("coroutine-never-started"));
            }
            finally
            {
                Directory.Delete(folder, recursive: true);
            }
        }

        [Test]
        public void TheCommandLineIsInThePackage() =>
            Assert.That(File.Exists(DiskPath.Of(new UnityHost().PackageRoot, Platform.Current.CliPath)));

        [Test]
        public void ASettingCanBeRemoved()
        {
            const string key = "Linesman.Test";
            EditorUserSettings.SetConfigValue(key, "set");
            EditorUserSettings.SetConfigValue(key, null);
            Assert.That(EditorUserSettings.GetConfigValue(key), Is.Null);
        }

        [Test]
        public void TheStyleSheetIsImported() =>
            Assert.That(AssetDatabase.LoadAssetAtPath<StyleSheet>(Theme.StyleSheetPath), Is.Not.Null);

        [Test]
        public void APackagePathLeadsToItsFile() => Assert.That(File.Exists(UnityHost.OnDisk(Theme.StyleSheetPath)));

        // The bridge reads an internal list to know this, and it is how a cancelled run is noticed.
        [Test]
        public void TheTestRunnerBridgeSeesThisRun()
        {
            if (UnityEngine.Application.isBatchMode) Assert.Ignore("The bridge is off in batch mode.");
            Assert.That(new UnityHost().TestRunner.Obstacle, Is.EqualTo(Obstacle.AnotherRun));
        }

        static Response Ask(Request request)
        {
            _ = EditorSession.Current;
            var job = Job.Await(request, _ => false);
            Assert.That(job.Error?.ToString(), Is.Null);
            return job.Response;
        }
    }
}
