using System.IO;
using System.Linq;
using Linesman.Core;
using Linesman.Integration;
using NUnit.Framework;
using StandIn;
using UnityEditor;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    /// <summary>Steps over many findings, when Unity recompiles, and files that cannot simply be written.</summary>
    internal sealed class EditTests : EditorTest
    {
        const string Door = "Assets/Game/Door.cs";

        static Session Session => EditorSession.Current;
        static Results Results => Session.Reviews.Merged.Shown;

        static FindingInFile[] Everything =>
            Results.Files.SelectMany(file => file.Findings, (file, finding) => new FindingInFile(file, finding)).ToArray();

        [SetUp]
        public void ReviewTwoScripts()
        {
            Save(Door, Scripts.Tags("Door", 3));
            Review("Assets");
            Unity.Memory.Refreshes = 0;
        }

        [TestCase("fix", "1 major", "Undo: 4 fixes in 2 files")]
        [TestCase("suppress", "no problems", "Undo: Suppress 5 findings in 2 files")]
        [TestCase("accept", "no problems", "Undo: Accept 5 findings in 2 files")]
        public void ManyFindingsAreOneStepWithOneUndoThatOutlivesAReload(string action, string tally, string undo)
        {
            Act(action);
            Assert.That(Results.Tally.ToString(), Is.EqualTo(tally));
            Reload();
            Settle();
            Assert.That(Session.Edits.UndoCommand.Title, Is.EqualTo(undo));

            Session.Edits.UndoCommand.Run();
            Settle();
            Assert.That(Results.Tally.ToString(), Is.EqualTo("1 major, 4 minor"));
            Assert.That(new[] { Enemy, Door }.Select(Project.Read), Is.EqualTo(new[] { Scripts.Enemy, Scripts.Tags("Door", 3) }));
            Assert.That(Session.Edits.UndoCommand, Is.Null);
        }

        [Test]
        public void ManyEditsCostOneRecompileWhenTheUserLeavesTheWindow()
        {
            Act("fix");
            Act("suppress");
            Assert.That(Unity.Memory.Refreshes, Is.EqualTo(0));
            Assert.That(Session.Imports.Banner.Heading, Is.EqualTo("2 scripts not compiled yet"));

            Unity.Memory.IsFocusElsewhere = true;
            Settle();
            Assert.That(Unity.Memory.Refreshes, Is.EqualTo(1));
            Assert.That(Unity.Memory.ImportedScripts[Enemy], Is.EqualTo(Project.Read(Enemy)));
            Assert.That(Session.Imports.Banner, Is.Null);
        }

        [Test]
        public void NothingRecompilesUntilPlayModeEnds()
        {
            Unity.Play(true);
            Unity.Memory.IsFocusElsewhere = true;
            Act("fix");
            Assert.That(Unity.Memory.Refreshes, Is.EqualTo(0));
            Assert.That(Session.Imports.Banner.Commands.Single().IsEnabled, Is.False);

            Unity.Play(false);
            Settle();
            Assert.That(Unity.Memory.Refreshes, Is.EqualTo(1));
        }

        [Test]
        public void TheGameStartsWithTheFixes()
        {
            Act("fix");
            Unity.Play(true);
            Assert.That(Unity.Memory.ImportedScripts[Door], Is.StringContaining("CompareTag"));
        }

        [TestCase("kAutoRefreshMode")]
        [TestCase("kAutoRefresh")]
        public void WithAutoRefreshOffOnlyTheUserRecompiles(string preference)
        {
            EditorPrefs.SetInt(preference, 0);
            Unity.Memory.IsFocusElsewhere = true;
            Act("fix");
            Unity.Play(true);
            Unity.Play(false);
            Reload();
            Settle();
            Assert.That(Unity.Memory.Refreshes, Is.EqualTo(0));
            Assert.That(Session.Imports.Banner, Is.Not.Null);

            AssetDatabase.Refresh();
            Assert.That(Session.Imports.Banner, Is.Null);
        }

        [Test]
        public void AScriptInThePackageCacheIsLeftAloneWithTheReason()
        {
            const string package = "Library/PackageCache/com.studio.traps@1.0.0";
            Project.Write($"{package}/package.json", @"{ ""name"": ""com.studio.traps"" }");
            Project.Write($"{package}/Trap.cs", Scripts.Tags("Trap", 1));
            Unity.Memory.Packages["Packages/com.studio.traps"] = Project.PathOf(package);
            Review(Door, "Packages/com.studio.traps/Trap.cs");
            Assert.That(Session.Edits.WhyNotEditable(Results.Files.Single(it => it.Name == "Trap.cs")), Is.StringContaining("package cache"));

            Session.Edits.ApplyFixes(Everything);
            Settle();
            Assert.That(Project.Read(Door), Is.StringContaining("CompareTag"));
            Assert.That(Project.Read($"{package}/Trap.cs"), Is.EqualTo(Scripts.Tags("Trap", 1)));
        }

        [TestCase(Door, "fix")]
        [TestCase(Door, "suppress")]
        [TestCase("linesman.toml", "exclude")]
        [TestCase(Baseline.FileName, "accept")]
        [TestCase(Baseline.FileName, "accept existing")]
        public void AReadOnlyFileIsCheckedOutFirst(string path, string action)
        {
            Project.Write("linesman.toml", "");
            Session.Edits.SetAccepted(Everything.Take(1), true);
            Settle();
            var before = Project.Read(path);
            new FileInfo(Project.PathOf(path)).IsReadOnly = true;
            Act(action);
            Assert.That(Session.Notice.Message, Is.StringContaining("read-only"));

            Unity.Memory.HasVersionControl = true;
            Act(action);
            Assert.That(Session.Notice, Is.Null);
            Assert.That(Project.Read(path), Is.Not.EqualTo(before));
        }

        [TestCase("HTML", "<!")]
        [TestCase("Markdown", "#")]
        [TestCase("SARIF", "{")]
        public void TheReviewInViewIsExported(string format, string start)
        {
            Review(Door);
            Unity.SavesTo = Project.Folder + "/评审.txt";
            Session.Export.Commands(Session.Reviews).Single(command => command.Title.Contains(format)).Run();
            Reload();
            Settle();
            Assert.That(
                File.ReadAllText(Unity.SavesTo),
                Is.StringStarting(start).And.StringContaining("Door.cs").And.Not.StringContaining("Enemy.cs"));
        }

        static void Act(string action)
        {
            if (action == "fix") Session.Edits.ApplyFixes(Everything.Where(it => it.Finding.Rule == Scripts.TagRule));
            else if (action == "suppress") Session.Edits.Suppress(Everything, wholeFile: false);
            else if (action == "accept") Session.Edits.SetAccepted(Everything, true);
            else if (action == "exclude") Session.Settings.Change(SettingsChange.ExcludePath(Door));
            else Session.Baseline.AcceptExisting();
            Settle();
        }
    }
}
