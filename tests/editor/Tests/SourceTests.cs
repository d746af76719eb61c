using System.IO;
using System.Linq;
using System.Text;
using Linesman.Core;
using Linesman.Integration;
using Linesman.UI;
using NUnit.Framework;
using StandIn;
using UnityEngine.UIElements;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    internal sealed class SourceTests : EditorTest
    {
        const string TagLine = "        if (other.tag == \"Player\") enabled = false;";

        [Test]
        public void ALineHasItsColoursMarkAndUnderline()
        {
            Review(Enemy);
            var line = SourceLine(8);
            Assert.That(line.Code(), Is.EqualTo(TagLine));
            Assert.That(line.All("token--keyword").Select(Screen.Text), Is.EqualTo(new[] { "if", "false" }));
            Assert.That(line.Code("underline--minor"), Is.EqualTo("other.tag == \"Player\""));
            Assert.That(line.Mark(), Is.EqualTo("i"));
            Assert.That(line.One("code-line__note").Text(), Is.EqualTo("Tag compared as a string"));
            Assert.That(SourceLine(7).Mark(), Is.Empty);
        }

        [Test]
        public void AClickOnALineShowsItsFindingWithTheExplanationFolded()
        {
            Review(Enemy);
            Assert.That(FlaggedLine.Number(), Is.EqualTo(9));

            Window.Q<ListingView>().Q<ListView>().SetSelection(7);
            var finding = EditorSession.Current.Reviews.Merged.Find(Project.PathOf(Enemy)).Findings[0];
            var explanation = EditorSession.Current.Rules.Find(Scripts.TagRule).Explanation
                .Replace("`", "").Replace("\n\n", "\n");
            Assert.That((Findings.selectedIndex, FlaggedLine.Number()), Is.EqualTo((1, 8)));
            var texts = new[] { finding.Title, finding.Message, finding.Suggestion, finding.Rule };
            foreach (var text in texts) Assert.That(Card.Text(), Is.StringContaining(text.Replace("`", "")));
            Assert.That(Card.Text(), Is.Not.StringContaining(explanation));

            Card.Switch("Why it matters", true);
            Assert.That(Card.Text(), Is.StringEnding(explanation));
            Assert.That(Card.All("code").Select(Screen.Text), Has.Member("CompareTag"));
            Assert.That(Window.Visible().Select(it => it.DrawnText + it.tooltip), Has.None.StringContaining("`"));
        }

        [TestCase("Call `Stop(a, b)`, then `Go`'s twin.", "Call|[Stop(a, b)],|then|[Go]'s|twin.")]
        [TestCase("List`1 and Dictionary`2 stay", "List`1|and|Dictionary`2|stay")]
        [TestCase("`List`1` is cut, and ` is alone", "`List`1`|is|cut,|and|`|is|alone")]
        [TestCase("调用`Stop`方法", "调用[Stop]方法")]
        public void OnlyBackticksInPairsMarkCode(string text, string words) => Assert.That(
            string.Join("|", Prose.Words(text).Select(word =>
                string.Concat(word.Select(it => it.IsCode ? $"[{it.Text}]" : it.Text)))),
            Is.EqualTo(words));

        [Test]
        public void EvidenceLeadsToAnotherFileAndBack()
        {
            Project.Write("Assets/Radar.cs", Scripts.Radar);
            Project.Write("Assets/Hunter.cs", Scripts.Hunter);
            Review("Assets/Radar.cs");
            Card.Click("Hunter.cs:");
            Assert.That(Window.One("source__path").Text(), Is.EqualTo("Assets/Hunter.cs"));
            Assert.That(FlaggedLine.Code(), Is.StringMatching("Update|Radar.Scan"));
            Window.One("source__header").Click("Open in IDE");
            Assert.That(Unity.Opened.Single(), Is.StringStarting(Project.PathOf("Assets/Hunter.cs") + ":"));

            Click("Back to the finding");
            Assert.That(FlaggedLine.Number(), Is.EqualTo(5));
        }

        [Test]
        public void MarkupAndEscapesStayText()
        {
            const string tag = @"<b>敌😀</noparse> \n \u0041 <a href=x>";
            Project.Write("Assets/Odd.cs", Scripts.Tags("Odd", tag));
            Review("Assets/Odd.cs");
            Assert.That(SourceLine(7).Code("underline--minor"), Is.EqualTo($"other.tag == \"{tag}\""));
            foreach (var element in Window.Visible())
            {
                var text = element as Label;
                Assert.That(text?.enableRichText == true || text?.parseEscapeSequences == true, Is.False);
                Assert.That(element.DrawnText + element.tooltip, Is.Not.StringMatching(@"[<\\][^\u200B]"));
            }
        }

        [TestCase("utf-8")]
        [TestCase("utf-16")]
        public void AFileWithAByteOrderMarkAndCrlfLooksTheSame(string encoding)
        {
            var text = Scripts.Enemy.Replace("\n", "\r\n");
            File.WriteAllText(Project.PathOf(Enemy), text, Encoding.GetEncoding(encoding));
            Review(Enemy);
            Assert.That(Rows, Is.EqualTo(EnemyRows));
            Assert.That(SourceLine(1).Code(), Is.EqualTo("using UnityEngine;"));
            Assert.That(SourceLine(8).Code(), Is.EqualTo(TagLine));
        }

        [Test]
        public void AFileThatIsGoneSaysSoAndKeepsItsCard()
        {
            Project.Write("Assets/Game/Door.cs", Scripts.Tags("Door", 1));
            Review("Assets/Game");
            File.Delete(Project.PathOf("Assets/Game/Door.cs"));
            SelectRow(4);
            Assert.That(Page, Is.StringStarting("No source").And.StringContaining("Door.cs"));
            Assert.That(Card.Text(), Is.StringContaining(Scripts.TagRule));
        }

        [Test]
        public void TabsGoToTheNextStop()
        {
            var run = CodeRun.Split(" \tab\tc").Single();
            Assert.That((run.Gap, run.Text), Is.EqualTo((4, "ab\u00A0 c")));
        }

        [Test]
        public void AnEndlessLineIsCutBetweenCharacters()
        {
            var start = new string('x', CodeRun.MaxLineLength - 1);
            var runs = CodeRun.Split(start + "😀😀");
            Assert.That(runs.Select(run => run.Text), Is.EqualTo(new[] { start, "\u2026" }));
        }
    }
}
