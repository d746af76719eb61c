using System.Linq;
using Linesman.UI;
using NUnit.Framework;
using StandIn;
using UnityEditor;
using UnityEngine;
using UnityEngine.UIElements;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    /// <summary>The user's place in the window: its size, splitters, scroll bars and focus.</summary>
    internal sealed class PlaceTests : EditorTest
    {
        const string Door = "Assets/Props/Door.cs";

        static TwoPaneSplitView Split => Window.Q<TwoPaneSplitView>();
        static ScrollView ListScroll => Findings.Q<ScrollView>();
        static ScrollView SourceScroll => Window.Q<ListingView>().Q<ScrollView>();

        [SetUp]
        public void ReviewALongScript()
        {
            Project.Write(Door, Scripts.Tags("Door", 200));
            Review("Assets/Props");
        }

        [Test]
        public void TheWindowFirstOpensLargeWithAnIconAndAMenu()
        {
            var menu = new GenericMenu();
            ((IHasCustomMenu)Unity.Window).AddItemsToMenu(menu);
            Assert.That(Window.layout.width, Is.AtLeast(1000));
            Assert.That(Unity.Window.titleContent.image, Is.Not.Null);
            Assert.That(menu.Items.Keys, Has.Member("Open log"));
        }

        [Test]
        public void EachFindingOnTheWayDownGetsItsLineAndItsCard()
        {
            foreach (var row in new[] { 2, 3, 40, 41, 150, 200, 1 })
            {
                SelectRow(row);
                Assert.That(FlaggedLine.Number(), Is.EqualTo(row + 6));
                Assert.That(Card.One("change--added").Code(), Is.StringContaining($"\"Tag{row - 1}\""));
            }
        }

        [TestCase("tab")]
        [TestCase("review")]
        [TestCase("reload")]
        public void SplittersAndScrollBarsStayWhereTheUserLeftThem(string interruption)
        {
            SelectRow(100);
            Split.Drag(500);
            Settle();
            (ListScroll.scrollOffset, SourceScroll.scrollOffset) = (new Vector2(0, 400), new Vector2(0, 90));
            if (interruption == "tab") Click("Tests");
            else if (interruption == "review") Click("Review again");
            else Reload();
            Settle();
            Click("Review");
            Assert.That((Split.FixedPaneSize, ListScroll.scrollOffset.y, SourceScroll.scrollOffset.y),
                Is.EqualTo((500f, 400f, 90f)));
        }

        [Test]
        public void NewDetailsReplaceTheLinesThatATallOneHadPushedOutOfView()
        {
            Click("Details");
            var details = Window.Q<TextList>();
            details.Bind(Core.TextLine.Section("Tall", new[] { "old" }));
            details.GetRootElementForIndex(0).style.height = 5000;
            Assert.That(Window.One("text-list").Text(), Is.EqualTo("Tall"));

            details.Bind(Core.TextLine.Section("Short", new[] { "new" }));
            details.GetRootElementForIndex(0).style.height = 20;
            Assert.That(Window.One("text-list").Text(), Is.EqualTo("Short\nnew"));
        }

        [Test]
        public void AFinishingReviewLeavesTheKeyboardToWhoeverIsTyping()
        {
            Window.Switch("Ask", true);
            Assert.That(Unity.Focused, Is.SameAs(Window.Field("question")));
            Review(Enemy);
            Assert.That(Unity.Focused, Is.SameAs(Window.Field("question")));
        }

        [Test]
        public void FindReachesTheSearchFieldOfAWindowInWhichNothingHadTheFocus()
        {
            Unity.Focused = null;
            Return();
            Assert.That(EditCommand("Find"));
            Assert.That(Unity.Focused.parent, Is.InstanceOf<UnityEditor.UIElements.ToolbarSearchField>());
        }

        [Test]
        public void ALongLineScrollsSidewaysBehindItsNumber()
        {
            Save(Door, Scripts.Tags("Door", new string('x', 400)));
            Review(Door);
            var before = FlaggedLine.One("code-line__runs").style.marginLeft;
            FlaggedLine.Send(new WheelEvent { delta = new Vector2(3, 0) });
            Assert.That(FlaggedLine.One("code-line__runs").style.marginLeft, Is.LessThan(before));
        }
    }

    /// <summary>The habits of Unity's controls that the stand-in must have, for the other tests to mean anything.</summary>
    internal sealed class StandInTests : EditorTest
    {
        static readonly Vector2 Size = new Vector2(600, 200);

        readonly string[] items = { "a", "b", "c", "d" };
        VisualElement root;
        ListView list;

        [SetUp]
        public void MakeAListWithATallSecondRow()
        {
            list = new ListView { itemsSource = items };
            list.virtualizationMethod = CollectionVirtualizationMethod.DynamicHeight;
            (list.makeItem, list.bindItem) = (() => new Label(), (row, index) => ((Label)row).text = items[index]);
            (root = new VisualElement()).Add(list);
            Panel.Update(root, Size);
            list.GetRootElementForIndex(1).style.height = 500;
            Panel.Update(root, Size);
        }

        [Test]
        public void ScrollingToATallRowLosesItsTop()
        {
            list.ScrollToItem(1);
            Assert.That(list.Q<ScrollView>().scrollOffset.y, Is.EqualTo(list.fixedItemHeight + 500 - Size.y));
        }

        [Test]
        public void ARowThatWasPushedOutOfViewIsNotBoundAgain()
        {
            (items[0], items[2]) = ("new a", "new c");
            list.RefreshItems();
            list.GetRootElementForIndex(1).style.height = 20;
            Panel.Update(root, Size);
            Assert.That(list.Text(), Is.EqualTo("new a\nb\nc\nd"));
        }

        [Test]
        public void ASplitViewInAHiddenElementForgetsItsSize()
        {
            var split = new TwoPaneSplitView(0, 300, TwoPaneSplitViewOrientation.Horizontal);
            root.Box("tab").Add(split);
            foreach (var name in new[] { "left", "right" }) split.Box(name);
            foreach (var isShown in new[] { true, false, true })
            {
                split.parent.SetShown(isShown);
                Panel.Update(root, Size);
            }
            Assert.That(split.FixedPaneSize, Is.EqualTo(TwoPaneSplitView.MinPaneSize));
        }
    }
}
