using System.Collections.Generic;
using System.IO;
using System.Linq;
using Linesman.Integration;
using NUnit.Framework;
using StandIn;
using UnityEditor;
using UnityEditor.Compilation;
using UnityEditor.TestTools.TestRunner.Api;
using UnityEditor.TestTools.TestRunner.TestRun;
using UnityEditor.UIElements;
using UnityEngine;
using UnityEngine.UIElements;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    /// <summary>The Tests tab's runs, whose tests really run in the Unity double.</summary>
    internal sealed class TestRunTests : SampleTest
    {
        const string RelatedItem = "Assets/Run Related Tests with Linesman";

        static string Progress => Window.Q<ProgressBar>()?.title;

        [Test]
        public void RedThenFixTheSourceThenGreen()
        {
            Assert.That(Page, Is.StringStarting("No run yet"));
            Run("Run all");
            Assert.That(Verdict, Is.EqualTo("FAILED"));
            Assert.That(Tally, Is.StringContaining("1 of 5"));
            Assert.That(Problems, Is.EqualTo(new[] { "1 test PowerUpTimers.cs:26" }));
            Assert.That(SourceLine(26).Code().Trim(), Is.EqualTo(FaultyLoop));
            Assert.That(FlaggedLine.Number(), Is.EqualTo(26));
            Assert.That(Card.Text(), Is.StringContaining("Expire").And.StringContaining(FailingTest));

            Click("Open in IDE");
            Assert.That(Unity.Opened, Is.EqualTo(new[] { Project.PathOf(Timers) + ":26" }));
            Edit(Timers, FaultyLoop, SoundLoop);
            Assert.That(Banners.Single(), Is.StringStarting("Scripts have changed since"));
            Assert.That(SourceLine(26).Code().Trim(), Is.EqualTo(SoundLoop));

            Run("Run again");
            Assert.That(Verdict, Is.EqualTo("PASSED"));
            Assert.That(Page, Is.StringStarting("No failures").And.StringContaining("5"));
            Assert.That(Banners, Is.Empty);
            Assert.That(Directory.GetFiles(Project.PathOf("Temp/Linesman")), Has.Length.EqualTo(1));
        }

        [Test]
        public void PassedTestsAreListedWithTheirTimesAndCanBeFolded()
        {
            Run("Run all");
            var passed = Window.All("row--member").ToArray();
            Assert.That(Rows[1], Is.StringStarting("4 passed "));
            Assert.That(passed.Select(row => row.One("row__title").Text()), Has.Member("GrantedPowerUpIsActive(Magnet)"));
            Assert.That(passed.Select(row => row.One("row__aside").Text()), Has.All.StringMatching(@"^[\d.]+ m?s$"));

            SelectRow(2);
            Assert.That(Card.Text(), Is.StringContaining("passed in ").And.StringContaining(passed[0].tooltip));
            Findings.Focus();
            Press(KeyCode.LeftArrow);
            Assert.That((Rows.Length, Findings.selectedIndex), Is.EqualTo((2, 1)));
            Assert.That(Card.Text(), Is.StringContaining("The slowest"));
        }

        [Test]
        public void ALeadOnTheCardGoesToItsLine()
        {
            Run("Run all");
            Card.Click("PowerUpTimersTests.cs:37");
            Assert.That(SourceLine(37).Code().Trim(), Is.EqualTo("timers.Tick(6f);"));
            Click("Ask");
            Assert.That(Window.One("ask__about").Text(), Is.EqualTo("PowerUpTimersTests.cs"));
        }

        [Test]
        public void AFailedAssertionPointsAtWhatChangedSinceTheLastGreenRun()
        {
            Edit(Timers, FaultyLoop, SoundLoop);
            Run("Run all");
            Edit(Timers, "timer.PowerUp == powerUp", "timer.PowerUp != powerUp");
            Run("Run all");
            Assert.That(Problems, Is.Not.Empty.And.All.StringContaining("PowerUpTimers.cs"));
            Assert.That(Card.Text(), Is.StringContaining("since the last green run"));
        }

        [Test]
        public void OnlyTheFailedOrTheFilteredTestsRun()
        {
            Assert.That(new[] { "Run failed", "Run filtered" }.Any(it => Window.Button(it).enabledInHierarchy), Is.False);
            Run("Run all");
            Run("Run failed");
            Assert.That((Verdict, Extent), Is.EqualTo(("FAILED", "The tests that failed")));
            Assert.That(Tally, Is.StringContaining("1 of 1"));

            Filter("isactive(");
            Run("Run filtered");
            Assert.That((Verdict, Extent), Is.EqualTo(("PASSED", "The EditMode tests that match \"isactive(\"")));
            Assert.That(Tally, Is.StringContaining("2"));
        }

        [Test]
        public void NoTestsIsNoPass()
        {
            Filter("nothing");
            Run("Run filtered");
            Assert.That(Verdict, Is.EqualTo("NO TESTS"));
        }

        [Test]
        public void AScriptsMenuRunsTheTestsThatReachIt()
        {
            Unity.CloseWindow();
            Assert.That(ChooseOn(RelatedItem, "Assets/Scripts"), Is.False);
            Assert.That(ChooseOn(RelatedItem, Pickup));
            Assert.That(ChooseOn(RelatedItem, Pickup), Is.False, "A run is going on.");
            FinishRun();
            Assert.That((Verdict, Extent), Is.EqualTo(("PASSED", "The tests of Pickup.cs")));
            Assert.That(Framework.Started, Is.EqualTo(1), "Only PlayMode tests reach it.");
        }

        [TestCase("Assets/Lonely.cs", "Assets/Lonely.cs")]
        [TestCase("Packages/com.studio.tools/Lonely.cs", "../tools/Lonely.cs")]
        public void AScriptThatNoTestReachesRunsNothing(string asset, string file)
        {
            Project.Write("Packages/manifest.json", "{\"dependencies\": {\"com.studio.tools\": \"file:../../tools\"}}");
            Project.Write("../tools/package.json", "{\"name\": \"com.studio.tools\"}");
            Project.Write("../tools/Tools.asmdef", "{\"name\": \"Tools\"}");
            Unity.Memory.Packages["Packages/com.studio.tools"] = Project.PathOf("../tools");
            Save(file, Scripts.Clean("Lonely"));
            ChooseOn(RelatedItem, asset);
            FinishRun();
            Assert.That(Page, Is.StringContaining($"No test reaches {file}."));
            Assert.That(Framework.Started, Is.EqualTo(0));
        }

        [Test]
        public void BothModesRunInTurnThroughAReloadOnEveryTick()
        {
            Window.Pick("modes", "Both");
            Window.Button("Run all").Click();
            var seen = new List<string>();
            while (EditorSession.Current.Tests.IsRunning)
            {
                Reload();
                seen.Add(Progress);
                Unity.Tick();
            }
            FinishRun();
            Assert.That(new[] { "0 of 5", "5 of 5, 1 failed", "1 of 2" }, Is.SubsetOf(seen.Distinct()));
            Reload();
            Settle();
            Assert.That(Tally, Is.StringContaining("1 of 7"));
            Assert.That(Problems, Is.EqualTo(new[] { "1 test PowerUpTimers.cs:26" }));
        }

        [Test]
        public void ARunFromUnitysOwnWindowIsExplainedOnceTheTabIsOpened()
        {
            Unity.CloseWindow();
            var next = NativeJobs.NextId();
            StartInUnitysWindow();
            FinishRun();
            Assert.That(NativeJobs.NextId(), Is.EqualTo(next + 1));

            OpenTab("Tests");
            Assert.That((Verdict, Extent), Is.EqualTo(("FAILED", "The Test Runner's tests")));
            Assert.That(Problems, Is.EqualTo(new[] { "1 test PowerUpTimers.cs:26" }));
        }

        [Test]
        public void ARunWaitsForOneThatUnityIsAboutToBegin()
        {
            StartInUnitysWindow();
            Filter("Lasts");
            Run("Run filtered");
            Assert.That((Verdict, Extent), Is.EqualTo(("PASSED", "The EditMode tests that match \"Lasts\"")));
        }

        [Test]
        public void ACancelledSavePromptEndsTheWait()
        {
            Unity.Agrees = false;
            Run("Run all");
            Assert.That(Page, Is.StringStarting("No result for all EditMode tests\nThe run was cancelled before it began"));

            Unity.Agrees = true;
            Run("Run again");
            Assert.That(Verdict, Is.EqualTo("FAILED"));
        }

        [Test]
        public void AnErrorOutsideTheTestsEndsTheRun()
        {
            Framework.Breakage = "Errors in a prebuild setup.";
            Run("Run all");
            Assert.That(Page, Is.StringStarting("No result").And.StringContaining(Framework.Breakage));
        }

        [TestCase(true)]
        [TestCase(false)]
        public void StopEndsARunOrSaysThatItCannot(bool canCancel)
        {
            Framework.CanCancel = canCancel;
            Window.Button("Run all").Click();
            RunUntil(() => Progress != null);
            Window.Button("Stop").Click();
            Assert.That(Page, Is.StringContaining(canCancel ? "The run was stopped." : "cannot stop this run"));
            FinishRun();
            Assert.That(Window.All("verdict").SingleOrDefault()?.Text(), Is.EqualTo(canCancel ? null : "FAILED"));
        }

        [Test]
        public void LeavingPlayModeEarlyIsNoPass()
        {
            Edit(Timers, FaultyLoop, SoundLoop);
            Window.Pick("modes", "Both");
            Window.Button("Run all").Click();
            RunUntil(() => Progress == "0 of 2");
            EditorApplication.isPlaying = false;
            FinishRun();
            Assert.That(Page, Is.StringContaining("Play mode was stopped"));
            Click("Show the last results");
            Assert.That(Verdict, Is.EqualTo("INCOMPLETE"));
        }

        [Test]
        public void ARunWaitsForTheCompilerAndNeverTestsOldAssemblies()
        {
            Project.Write(Timers, Project.Read(Timers).Replace("Expire(timer);", "Expired(timer);"));
            EditorApplication.isCompiling = true;
            Click("Run all");
            Assert.That(Page, Is.StringContaining("Waiting for the scripts to compile."));

            CompilationPipeline.Compile();
            FinishRun();
            Assert.That(Verdict, Is.EqualTo("COMPILE ERRORS"));
            Assert.That(Framework.Started, Is.EqualTo(0));
        }

        static void Filter(string text) => Window.Q<ToolbarSearchField>().value = text;

        static void StartInUnitysWindow() =>
            new TestRunnerApi().Execute(new ExecutionSettings(new Filter { testMode = TestMode.EditMode }));
    }
}
