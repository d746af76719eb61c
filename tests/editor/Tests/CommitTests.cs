using System.IO;
using System.Linq;
using Linesman.Core;
using NUnit.Framework;
using StandIn;
using UnityEditor.SceneManagement;
using UnityEngine.SceneManagement;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    /// <summary>The Commit tab, in a real git repository.</summary>
    internal sealed class CommitTests : EditorTest
    {
        const string Door = "Assets/Game/Door.cs";
        const string Baker = "Assets/Game/Baker.cs";

        static readonly string[] NewTagRows = { "Door.cs 1", "i :8" };

        [SetUp]
        public void CommitTheProject()
        {
            Project.Write(".gitignore", "Library/\n");
            Project.Write(Door, Scripts.Tags("Door", "Old"));
            Project.CommitAll();
        }

        static string[] ChangedLines =>
            Window.All("change--altered").Select(line => line.One("code-line__number").Text()).ToArray();

        [Test]
        public void TheStagedTextIsShownWithItsChangedLines()
        {
            Stage(Door, Scripts.Tags("Door", "Old", "Staged"));
            Project.Write(Door, Scripts.Tags("Door", "Old", "OnDisk", "Too"));
            OpenTab("Commit");
            Assert.That(Rows, Is.EqualTo(NewTagRows));
            Assert.That(SourceLine(8).Code(), Is.StringContaining("\"Staged\""));
            Assert.That(ChangedLines, Is.EqualTo(new[] { "8" }));
            Assert.That(Details("Changed files (1)"), Is.EqualTo(new[] { $"{Door} (modified)" }));
            Assert.That(Banners.Single(), Is.StringStarting("Stage again").And.StringContaining("Door.cs"));
            Assert.That(Window.Button("Apply fix").enabledInHierarchy, Is.False);

            Window.Pick("scope", "All changes");
            Assert.That(SourceLine(8).Code(), Is.StringContaining("\"OnDisk\""));
            Assert.That(ChangedLines, Is.EqualTo(new[] { "8", "9" }));
            Assert.That(Banners, Is.Empty);
        }

        [Test]
        public void WithNothingStagedItOffersAllChanges()
        {
            Project.Write(Door, Scripts.Tags("Door", "Old", "New"));
            OpenTab("Commit");
            Assert.That(Page, Is.StringStarting("Nothing is staged"));
            Click("Show all changes");
            Assert.That(Rows, Is.EqualTo(NewTagRows));

            Project.CommitAll();
            Return();
            Assert.That(Page, Is.StringStarting("No changes"));
        }

        [Test]
        public void TheGatesReasonsLeadToTheirFindings()
        {
            Stage("linesman.toml", "[gate]\nprotected = [\"Door.cs\"]\nwarn_changed_lines = 1\n");
            Stage(Door, Scripts.Tags("Door", "Old", "New"));
            Stage(Baker, Scripts.Baker);
            OpenTab("Commit");
            Assert.That(Verdict, Is.EqualTo("REQUEST CHANGES"));
            var rules = Failures.Select(failure => failure.Split(':')[0]);
            Assert.That(rules, Is.EqualTo(new[] { "no-blockers", "protected-files" }));
            Assert.That(Details("The gate's warnings").Single(), Is.StringStarting("large-change"));

            SelectRow(Rows.Length - 1);
            Click("no-blockers");
            Assert.That(Card.Text(), Is.StringContaining("editor-api-in-player"));
        }

        [Test]
        public void AFixHasToBeStaged()
        {
            Stage(Door, Scripts.Tags("Door", "Old", "New"));
            OpenTab("Commit");
            Click("Apply fix");
            Reload();
            Settle();
            Assert.That(Project.Read(Door), Is.StringContaining("CompareTag(\"New\")"));
            Assert.That(Rows, Is.EqualTo(NewTagRows));
            Click("Recompile");
            Assert.That(Banners.Single(), Is.StringStarting("Stage again"));

            Project.Git("add --all");
            Return();
            Assert.That(Verdict, Is.EqualTo("APPROVE"));
            Assert.That(Banners, Is.Empty);
        }

        [Test]
        public void AnAcceptedFindingCountsOnceTheBaselineIsStaged()
        {
            Stage(Door, Scripts.Tags("Door", "Old", "New"));
            OpenTab("Commit");
            Click("Accept finding");
            Assert.That(Banners.Single(), Is.StringStarting("Stage the baseline"));
            Assert.That(Verdict, Is.EqualTo("COMMENT"));

            Project.Git("add --all");
            Return();
            Assert.That(Verdict, Is.EqualTo("APPROVE"));
            Assert.That(Page, Is.StringStarting("No new findings"));
        }

        [Test]
        public void UnsavedScenesAndPrefabsAreNamed()
        {
            OpenTab("Commit");
            PrefabStageUtility.Current = new PrefabStage { scene = new Scene { name = "Boss", isDirty = true } };
            EditorSceneManager.SetDirty("Harbour", true);
            Assert.That(Banners.Single(), Is.StringStarting("Unsaved scenes").And.StringEnding("Harbour, Boss."));

            PrefabStageUtility.Current = null;
            EditorSceneManager.SetDirty("Harbour", false);
            Assert.That(Banners, Is.Empty);
        }

        [Test]
        public void EachTabKeepsItsOwnResultsThroughAReload()
        {
            Review(Enemy);
            Project.Write(Door, Scripts.Tags("Door", "Old", "New"));
            OpenTab("Commit");
            Window.Pick("scope", "All changes");
            Reload();
            Settle();
            Assert.That(Rows, Is.EqualTo(NewTagRows));
            OpenTab("Review");
            Assert.That(Rows, Is.EqualTo(EnemyRows));

            OpenTab("Commit");
            Review(Enemy);
            Assert.That(Rows, Is.EqualTo(EnemyRows));
        }

        [Test]
        public void TheHookRunsTheCommandLineThatThePackageCarries()
        {
            var package = Unity.Memory.Packages["Packages/com.linesman.editor"] = Project.Folder + "/package";
            OpenTab("Commit");
            Click("Install commit hook");
            Assert.That(Banners.Single(), Is.StringStarting("Not done").And.StringContaining("Binaries~"));

            var cli = Path.Combine(package, Platform.Current.CliPath);
            Directory.CreateDirectory(Path.GetDirectoryName(cli));
            File.Copy(Path.Combine(Repository.Build, Path.GetFileName(cli)), cli);
            Click("Install commit hook");
            Assert.That(Banners.Single(), Is.StringContaining("pre-commit now stops a commit"));
            Stage(Baker, Scripts.Baker);
            Assert.That(Project.TryGit("commit --quiet --message=Bake", out var refusal), Is.False);
            Assert.That(refusal, Is.StringContaining("editor-api-in-player"));

            Click("Remove commit hook");
            Project.Git("commit --quiet --message=Bake");
        }

        void Stage(string path, string text)
        {
            Project.Write(path, text);
            Project.Git($"add {path}");
        }
    }
}
