using System.IO;
using Linesman.Core;
using NUnit.Framework;
using StandIn;
using UnityEngine;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    /// <summary>The package's self-test passes when all is well, and fails for what it is there to catch.</summary>
    internal sealed class SelfTestTests : EditorTest
    {
        string Package => Project.Folder + "/package";

        [SetUp]
        public void InstallThePackage()
        {
            foreach (var file in Directory.GetFiles(Repository.Package + "/Samples~/FirstReview"))
            {
                Project.Write($"{Package}/Samples~/FirstReview/{Path.GetFileName(file)}", File.ReadAllText(file));
            }
            Project.Write($"{Package}/Editor/UI/Linesman.uss", "");
            Project.Write($"{Package}/{Platform.Current.CliPath}", "");
            Unity.Memory.Packages["Packages/" + Installation.PackageName] = Package;
        }

        [Test]
        public void EveryCheckPassesAndTheProjectStaysAsItWas()
        {
            using var painter = new Painter();
            var (files, refreshes) = (Directory.GetFiles(Project.Root, "*", SearchOption.AllDirectories), Unity.Memory.Refreshes);
            Assert.That(
                Run(),
                Is.StringStarting("Linesman's self-test passed.").And.StringEnding(
                    "Package: passed\nLibrary: passed\nReview: passed\nWindow: passed\nFix: passed\nConsole: passed"));

            File.Delete(Project.PathOf("Library/Linesman/core.log"));
            Assert.That(Directory.GetFiles(Project.Root, "*", SearchOption.AllDirectories), Is.EquivalentTo(files));
            Assert.That(Unity.Memory.Refreshes, Is.EqualTo(refreshes));
            Assert.That(Unity.Memory.Values, Is.Empty);
            Assert.That(Unity.Window, Is.Null);
        }

        [Test]
        public void ActionsThatAreOutOfViewFailIt()
        {
            Project.Write("../broken.uss", ".finding-actions { margin-top: 2000px; }");
            using var painter = new Painter(Project.Folder + "/broken.uss");
            Assert.That(Run(), Is.StringContaining("Window: FAILED").And.StringContaining("finding-actions"));
        }

        [Test]
        public void AConsoleMessageFailsIt()
        {
            Unity.Memory.IsBatchMode = true;
            var report = Run(() => Application.logMessageReceivedThreaded("Unknown property", "", LogType.Warning));
            Assert.That(report, Is.StringStarting("Linesman's self-test FAILED").And.StringEnding("Warning: Unknown property"));
        }

        [Test]
        public void AnIncompletePackageFailsIt()
        {
            File.Delete($"{Package}/{Platform.Current.CliPath}");
            Assert.That(Run(), Is.StringContaining("Package: FAILED. The command line is missing."));
        }

        [Test]
        public void TheShippedTestsPassInBatchMode()
        {
            Unity.Memory.IsBatchMode = true;
            var shipped = new EditModeTests.SelfTestTests();
            var steps = shipped.EveryCheckOfTheSelfTestPasses();
            RunUntil(() => !steps.MoveNext());
            shipped.ASettingCanBeRemoved();
            shipped.TheTestRunnerBridgeSeesThisRunAndIsOffInBatchMode();
        }

        static string Run(System.Action meanwhile = null)
        {
            GUIUtility.systemCopyBuffer = "";
            Unity.ChooseMenuItem("Tools/Linesman/Run self-test");
            Unity.Tick();
            meanwhile?.Invoke();
            RunUntil(() => GUIUtility.systemCopyBuffer != "");
            return GUIUtility.systemCopyBuffer;
        }
    }
}
