using System.Linq;
using Linesman.Core;
using Linesman.Integration;
using NUnit.Framework;
using StandIn;
using UnityEditor;
using UnityEditor.Build;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    /// <summary>What Linesman does without a click in its window.</summary>
    internal sealed class BackgroundTests : ModelTest
    {
        const string Baker = "Assets/Game/Baker.cs";

        static Session Session => EditorSession.Current;

        [Test]
        public void OnceItHasBeenUsedResultsAreThereWhenUnityStarts()
        {
            Restart();
            Assert.That(Badge(Enemy), Is.Null);

            Review(Enemy);
            Project.Write(Baker, Scripts.Baker);
            Session.Host.SetSetting("Linesman.Model", "standard");
            Restart();
            Assert.That(new[] { Enemy, Baker }.Select(Badge), Has.None.Null);
            Assert.That(Unity.Window, Is.Null);
            Assert.That(Session.Reviews.Model.Banner, Is.Null, "No model is asked.");

            PersonalSettings.ReviewOnStart.Set(false);
            Review(Enemy);
            Restart();
            Assert.That(Badge(Enemy), Is.Null);
        }

        [Test]
        public void CompileErrorsFromBeforeTheDomainLoadedAreExplained()
        {
            Project.Write("Logs/Editor.log", $"Loading packages\n{Enemy}(8,13): error CS0103: The name 'x' does not exist\n");
            Restart(hasCompileErrors: true);
            Session.Explanations.Shown.Begin();
            Settle();
            var error = Session.Explanations.Shown.Explanation.CompileErrors.Single();
            Assert.That((error.Path, error.Line, error.Code), Is.EqualTo((Enemy, 8, "CS0103")));
        }

        [Test]
        public void TheShortcutReviewsTheSelectionOrElseTheProject()
        {
            foreach (var selected in new[] { new[] { Enemy }, new string[0] })
            {
                Selection.assetGUIDs = selected.Select(AssetDatabase.GuidOf).ToArray();
                Unity.PressShortcut("Linesman/Review");
                Settle();
                Assert.That(Session.Reviews.LastPaths.Single(), Is.EqualTo(Project.PathOf(selected.FirstOrDefault() ?? "")));
            }
        }

        [Test]
        public void LongWorkIsAmongUnitysBackgroundTasksAndCanBeCancelledThere()
        {
            Choose(Server);
            Server.Open.Reset();
            Session.Jobs.Ask(Request.Review(Project.Root, new string[0], false, "", "standard"), _ => { });
            RunUntil(() => Progress.Items.Count > 0);
            Progress.CancelButtons.Values.Single()();
            Settle();
            Assert.That(Progress.Items, Is.Empty);
        }

        [Test]
        public void ABlockerStopsAPlayerBuildOnlyIfTheUserAsksForThat()
        {
            Project.Write(Baker, Scripts.Baker);
            Unity.BuildPlayer();

            PersonalSettings.CheckBeforeBuild.Set(true);
            var stop = Assert.Throws<BuildFailedException>(Unity.BuildPlayer);
            Assert.That(stop.Message, Is.StringContaining("1 blocker").And.StringContaining(Baker));
            Settle();
            Assert.That(Verdict, Is.EqualTo("REQUEST CHANGES"));

            Session.Baseline.AcceptExisting();
            Settle();
            Unity.BuildPlayer();

            Project.Write("linesman.toml", "exclude = 3");
            Assert.That(Assert.Throws<BuildFailedException>(Unity.BuildPlayer).Message, Is.StringContaining("could not review"));
        }

        [Test]
        public void TheCommitTabNoticesStagingWithoutGettingTheFocus()
        {
            Project.Write(".gitignore", "Library/\n");
            Project.CommitAll();
            OpenTab("Commit");
            Assert.That(Session.Commit.IsStale, Is.False);

            Unity.Memory.IsInBackground = true;
            Project.Write(Baker, Scripts.Baker);
            Project.Git("add --all");
            RunUntil(() => Session.Commit.IsStale);
            RunUntil(() => !Session.Commit.IsStale);
            Assert.That(Session.Commit.Reviews.Merged.Shown.Judgement.Verdict, Is.EqualTo(Verdicts.RequestChanges));
        }

        [Test]
        public void AVerdictOnAllChangesHoldsOnlyWhileUnityCanTellOfSavedFiles()
        {
            Project.Write(".gitignore", "Library/\n");
            Project.CommitAll();
            OpenTab("Commit");
            Session.Commit.Prefer(staged: false);
            Save(Baker, Scripts.Baker);
            Assert.That(Session.Commit.Reviews.Merged.Shown.Judgement.Verdict, Is.EqualTo(Verdicts.RequestChanges));

            Unity.Memory.IsInBackground = true;
            Settle();
            Assert.That((Verdict, Failures.Length), Is.EqualTo(("CHECKING", 0)));
            Project.Write(Baker, Scripts.Clean("Baker"));
            Unity.Memory.IsInBackground = false;
            RunUntil(() => !Session.Commit.IsStale);
            Assert.That(Session.Commit.Reviews.Merged.Shown.Tally.Total, Is.EqualTo(0));
        }

        void Restart(bool hasCompileErrors = false)
        {
            var memory = Project.NewEditor();
            memory.HasCompileErrors = hasCompileErrors;
            foreach (var (key, value) in Unity.Memory.Values.Where(it => it.Key.StartsWith("user/"))) memory.Values[key] = value;
            Unity.Quit();
            Load(memory);
            Settle();
        }
    }
}
