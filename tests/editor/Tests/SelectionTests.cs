using System.Linq;
using NUnit.Framework;
using StandIn;
using UnityEngine;
using UnityEngine.UIElements;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    /// <summary>Many findings at once: selecting, grouping and acting on them.</summary>
    internal sealed class SelectionTests : EditorTest
    {
        const string Door = "Assets/Game/Door.cs";

        static readonly string[] AllRows = { "Enemy.cs 2", "i :8", "! :9", "Door.cs 3", "i :7", "i :8", "i :9" };

        [SetUp]
        public void ReviewTwoScripts()
        {
            Save(Door, Scripts.Tags("Door", "Player", "Respawn", "Finish"));
            Review("Assets");
        }

        [TestCase("Apply 3 safe fixes")]
        [TestCase("Suppress on their lines")]
        [TestCase("Accept 3 findings")]
        public void ACommandTakesAllThatIsSelectedAndOneUndoTakesItBack(string command)
        {
            SelectRow(1, 4, 6);
            Reload();
            Settle();
            Assert.That(Card.One("card__title").Text(), Is.EqualTo("3 findings in 2 files"));
            Card.Click(command);
            Assert.That(Tally, Is.StringStarting("1 major, 1 minor"));
            Assert.That(Findings.selectedIndices.Count(), Is.EqualTo(1));

            Click("Undo");
            Assert.That(Rows, Is.EqualTo(AllRows));
            Assert.That(Window.Button("Undo"), Is.Null);
        }

        [Test]
        public void AHeadingStandsForItsFindingsOnce()
        {
            SelectRow(3, 4);
            Assert.That(Card.One("card__title").Text(), Is.EqualTo("3 findings in Door.cs"));
            Findings.GetRootElementForIndex(4).Send(new ContextClickEvent());
            ChooseFromOpenMenu("Suppress in their files");
            Assert.That(Rows, Is.EqualTo(EnemyRows));
        }

        [Test]
        public void AllSafeFixesAreThoseInTheListAndRecompileOnRequest()
        {
            Window.Switch("Show major", false);
            Assert.That(Window.One("verdict-bar").Button("Apply").Title, Is.EqualTo("Apply 4 safe fixes"));
            Window.Q<UnityEditor.UIElements.ToolbarSearchField>().value = "door";
            Click("Apply 3 safe fixes");
            Assert.That(Project.Read(Enemy), Is.EqualTo(Scripts.Enemy));
            Assert.That(Banners.Single(), Is.StringStarting("1 script not compiled yet"));

            Click("Recompile");
            Assert.That(Unity.Memory.ImportedScripts[Door], Is.Not.StringContaining("other.tag"));
            Assert.That(Banners, Is.Empty);
        }

        [Test]
        public void GroupingByRuleKeepsTheSelectedFinding()
        {
            SelectRow(5);
            Click("Group by rule");
            Assert.That(Rows.Skip(2), Is.EqualTo(new[] { "Tag compared as a string 4", "i :8", "i :7", "i :8", "i :9" }));
            Assert.That(Window.All("row__title").Select(Screen.Text).Skip(3).Take(2),
                Is.EqualTo(new[] { "Enemy.cs", "Door.cs" }));
            Assert.That((Findings.selectedIndex, FlaggedLine.Code().Contains("Respawn")), Is.EqualTo((5, true)));

            Findings.GetRootElementForIndex(2).Q<Foldout>().value = false;
            Assert.That((Rows.Length, Findings.selectedIndex), Is.EqualTo((3, 2)));
        }

        [Test]
        public void CopyGivesEachFindingWithItsPlace()
        {
            SelectRow(1, 4);
            Assert.That(EditCommand("Copy"));
            var places = GUIUtility.systemCopyBuffer.Split('\n').Where(line => line.EndsWith($"({Scripts.TagRule})"));
            Assert.That(places.Select(line => line.Split(' ')[0]), Is.EqualTo(new[] { $"{Enemy}:8:", $"{Door}:7:" }));
        }

        [Test]
        public void TheToolbarsMenuExportsTheReview()
        {
            Unity.SavesTo = Project.Folder + "/review.sarif";
            Click("Export/SARIF");
            Assert.That(Project.Read("../review.sarif"), Is.StringContaining(Scripts.TagRule));
        }

        [Test]
        public void AnImmutablePackagesFindingSaysWhyItCannotBeFixed()
        {
            const string package = "Library/PackageCache/com.studio.traps@1.0.0";
            Project.Write($"{package}/package.json", @"{ ""name"": ""com.studio.traps"" }");
            Project.Write($"{package}/Trap.cs", Scripts.Tags("Trap", 1));
            Unity.Memory.Packages["Packages/com.studio.traps"] = Project.PathOf(package);
            Review("Packages/com.studio.traps/Trap.cs");
            Assert.That(Card.One("card__obstacle").Text(), Is.StringContaining("package cache"));
            Assert.That(new[] { "Apply fix", "Suppress on this line" }.Any(it => Card.Button(it).enabledInHierarchy),
                Is.False);
            Assert.That(Window.Button("Apply 1 safe fix"), Is.Null);
        }
    }
}
