using System.IO;
using System.Linq;
using System.Text;
using NUnit.Framework;
using StandIn;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    /// <summary>Everything that writes to a script.</summary>
    internal sealed class FixTests : EditorTest
    {
        const string FixedLine = "        if (other.CompareTag(\"Player\")) enabled = false;";

        [Test]
        public void FromTheMenuToAnAppliedFixAndBack()
        {
            Review(Enemy);
            SelectRow(1);
            Assert.That(Card.One("change--removed").Code(), Is.StringContaining("other.tag == \"Player\""));
            Assert.That(Card.One("change--added").Code(), Is.EqualTo(FixedLine));
            Assert.That(Project.Read(Enemy), Is.EqualTo(Scripts.Enemy));

            Click("Apply fix");
            Assert.That(Project.Read(Enemy).Split('\n')[7], Is.EqualTo(FixedLine));
            Assert.That(Rows, Is.EqualTo(new[] { "Enemy.cs 1", "! :9" }));
            Assert.That(SourceLine(8).Code(), Is.EqualTo(FixedLine));
            Assert.That(Banners.Single(), Is.StringStarting("1 script not compiled yet"));

            Click("Undo");
            Assert.That(Project.Read(Enemy), Is.EqualTo(Scripts.Enemy));
            Assert.That(Rows, Is.EqualTo(EnemyRows));
            Assert.That(Window.Button("Undo"), Is.Null);
        }

        [Test]
        public void FixesFollowEachOtherAndUndoRestoresEveryByte()
        {
            File.WriteAllText(Project.PathOf(Enemy), Scripts.Enemy.Replace("\n", "\r\n"), Encoding.Unicode);
            var original = File.ReadAllBytes(Project.PathOf(Enemy));
            Review(Enemy);
            Click("Apply fix");
            Click("Apply fix");
            Assert.That(Verdict, Is.EqualTo("APPROVE"));

            Click("Undo");
            Click("Undo");
            Assert.That(File.ReadAllBytes(Project.PathOf(Enemy)), Is.EqualTo(original));
        }

        [Test]
        public void AFixKeepsTheRestOfAFoldersResultsAndItsCategories()
        {
            Project.Write(Enemy, Scripts.Enemy.Replace("[SerializeField]", "public"));
            Project.Write("Assets/Game/Door.cs", Scripts.Tags("Door", 1));
            Review("Assets/Game");
            Click("Apply fix");
            Assert.That(Rows, Is.EqualTo(new[] { "Door.cs 1", "i :7", "Enemy.cs 1", "i :8" }));
            Assert.That(Findings.selectedIndex, Is.EqualTo(3));
            Assert.That(
                Details("How this review was made").Last(),
                Is.StringStarting("update").And.StringEnding("Enemy.cs"));

            Review(Enemy);
            Assert.That(Rows, Has.Member("i :5"), "Named, the script is also reviewed for its public field.");
            SelectRow(2);
            Click("Apply fix");
            Assert.That(Rows, Is.EqualTo(new[] { "Enemy.cs 1", "i :5" }));
        }

        [Test]
        public void AFixInAnExcludedFolderThatWasAskedForKeepsTheScriptsOtherFindings()
        {
            Project.Write("linesman.toml", "exclude = [\"Assets/Game/\"]\n");
            Review("Assets/Game");
            Click("Apply fix");
            Assert.That(Rows, Is.EqualTo(new[] { "Enemy.cs 1", "i :8" }));
        }

        [TestCase("Suppress on this line", "// linesman-ignore tag", "1 minor")]
        [TestCase("Suppress in this file", "// linesman-ignore-file tag", "no problems")]
        public void SuppressingWritesACommentThatCanBeUndone(string command, string comment, string tally)
        {
            Project.Write(Enemy, Scripts.Tags("Enemy", 2));
            Review(Enemy);
            Click(command);
            Assert.That(Project.Read(Enemy), Is.StringContaining(comment));
            Assert.That(Tally, Is.EqualTo(tally));

            Click("Undo: Suppress");
            Assert.That(Project.Read(Enemy), Is.EqualTo(Scripts.Tags("Enemy", 2)));
        }

        [TestCase("Apply fix")]
        [TestCase("Suppress on this line")]
        public void AScriptSavedBehindTheWindowIsLeftAlone(string command)
        {
            const string newer = "// newer work\n" + Scripts.Enemy;
            Review(Enemy);
            Project.Write(Enemy, newer);
            Click(command);
            Assert.That(Project.Read(Enemy), Is.EqualTo(newer));
            Assert.That(Banners, Has.Some.StringStarting("Not done").And.Some.StringContaining("changed"));
            Click("Dismiss");
            Assert.That(Window.Text(), Is.Not.StringContaining("Not done"));
        }

        [Test]
        public void UndoNeverOverwritesNewerWork()
        {
            Review(Enemy);
            Click("Apply fix");
            var newer = Project.Read(Enemy) + "// newer work\n";
            Save(Enemy, newer);
            Click("Undo");
            Assert.That(Project.Read(Enemy), Is.EqualTo(newer));
            Assert.That(Banners, Has.Some.StringStarting("Not done"));
            Assert.That(Window.Button("Undo"), Is.Null);
        }

        [Test]
        public void NoSecondEditStartsWhileOneIsBeingWritten()
        {
            Review(Enemy);
            Window.Button("Apply fix").Click();
            Assert.That(Window.Button("Suppress on this line").enabledInHierarchy, Is.False);
            Settle();
            Assert.That(Window.Button("Suppress on this line").enabledInHierarchy);
        }
    }
}
