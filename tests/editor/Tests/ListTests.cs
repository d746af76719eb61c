using System.Linq;
using NUnit.Framework;
using StandIn;
using UnityEditor.UIElements;
using UnityEngine;
using UnityEngine.UIElements;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    internal sealed class ListTests : EditorTest
    {
        [Test]
        public void TheWorstFindingStartsSelectedAndHasTheKeyboard()
        {
            Review(Enemy);
            Assert.That(Findings.selectedIndex, Is.EqualTo(2));
            Assert.That(Unity.Focused, Is.SameAs(Findings));
        }

        [Test]
        public void FiltersCombineAndCanBeCleared()
        {
            Review(Enemy);
            Window.Switch("Show major", false);
            Assert.That(Rows, Is.EqualTo(new[] { "Enemy.cs 1", "i :8" }));
            Assert.That(SourceLine(9).Mark(), Is.Empty);

            Click("Category/Security");
            Assert.That(Page, Is.StringStarting("No finding matches"));
            Click("Clear filters");
            Assert.That(Rows, Is.EqualTo(EnemyRows));
            Assert.That(Window.Button("Show major").IsChecked);
        }

        [TestCase("NULL-COND", 1)]
        [TestCase("game/enemy", 2)]
        [TestCase("OnTriggerEnter", 2)]
        [TestCase("other.tag makes", 1)]
        [TestCase("no such words", 0)]
        public void SearchLooksAtRulesPathsAndSymbols(string search, int findings)
        {
            Review(Enemy);
            Window.Q<ToolbarSearchField>().value = search;
            Assert.That(Window.All("row--member").Count(), Is.EqualTo(findings));
        }

        [Test]
        public void TheKeyboardFoldsOpensAndSearches()
        {
            Review(Enemy);
            Findings.Choose();
            Assert.That(Unity.Opened, Is.EqualTo(new[] { Project.PathOf(Enemy) + ":9" }));

            Press(KeyCode.LeftArrow);
            Assert.That(Rows, Is.EqualTo(new[] { "Enemy.cs 2" }));
            Assert.That(Findings.selectedIndex, Is.EqualTo(0));
            Press(KeyCode.RightArrow);
            Assert.That(Rows, Is.EqualTo(EnemyRows));

            Assert.That(EditCommand("Find"));
            Assert.That(Unity.Focused.parent, Is.InstanceOf<ToolbarSearchField>());
        }

        [Test]
        public void EveryCommandOfAFindingIsInItsKeyboardMenu()
        {
            Review(Enemy);
            SelectRow(1);
            Press(KeyCode.M);
            Assert.That(Unity.OpenMenu.Items.Keys, Is.EqualTo(new[]
            {
                "Open in IDE", "Apply fix", "Fix and verify", "Suppress on this line", "Suppress in this file",
                "Accept finding", "Ask", "Copy", "Exclude script", "Exclude folder/Assets\u00A0\u203A\u00A0Game",
                "Disable rule " + Scripts.TagRule,
            }));
        }

        [Test]
        public void ARightClickActsOnTheRowUnderTheMouse()
        {
            Review(Enemy);
            Findings.GetRootElementForIndex(1).Send(new ContextClickEvent());
            ChooseFromOpenMenu("Open in IDE");
            Assert.That(Unity.Opened, Is.EqualTo(new[] { Project.PathOf(Enemy) + ":8" }));
        }

        [Test]
        public void FiveThousandFindingsMakeOneScreenOfElements()
        {
            Project.WriteFiveThousandFindings();
            Review("Assets/Many");
            Assert.That(Tally, Is.EqualTo("5000 minor"));
            Assert.That(Findings.itemsSource.Count, Is.EqualTo(5100));
            Assert.That(Window.Visible().Count(), Is.LessThan(2000));
            Assert.That(Badge("Assets/Many"), Is.EqualTo("99+"));

            SelectRow(5099);
            Assert.That(Rows.Last(), Is.EqualTo("i :56"));
            Assert.That(SourceLine(56).Code(), Is.StringContaining("Tag49"));
            Assert.That(Window.One("source__path").Text(), Is.EqualTo("Assets/Many/Trap99.cs"));
        }
    }
}
