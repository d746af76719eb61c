using System.Linq;
using Linesman.Integration;
using NUnit.Framework;
using StandIn;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    /// <summary>The Inspector, the badges and the window as scripts change.</summary>
    internal sealed class SaveTests : EditorTest
    {
        const string Door = "Assets/Props/Door.cs";

        [Test]
        public void TheInspectorSumsUpAScriptAndCanReviewIt()
        {
            Assert.That(Inspector(Enemy, clickedButton: "Review"), Is.EqualTo("Linesman: not reviewed yet"));
            Settle();
            Assert.That(Inspector(Enemy), Is.EqualTo("Linesman: 1 major, 1 minor"));
            Assert.That(Rows, Is.EqualTo(EnemyRows));
        }

        [Test]
        public void BadgesAddUpInFoldersAndOutliveTheNextReview()
        {
            Save(Door, Scripts.Tags("Door", 1));
            Review(Enemy);
            Review(Door);
            Assert.That(Rows, Is.EqualTo(new[] { "Door.cs 1", "i :7" }));
            var assets = new[] { Enemy, Door, "Assets/Game", "Assets", "Assets/Gam" };
            Assert.That(assets.Select(Badge), Is.EqualTo(new[] { "2", "1", "2", "3", null }));
        }

        [Test]
        public void ASavedScriptIsMarkedUntilItIsReviewedAgain()
        {
            Review(Enemy);
            Save(Enemy, "// a new first line\n" + Scripts.Enemy);
            Assert.That(Rows, Is.EqualTo(EnemyRows));
            Assert.That(Inspector(Enemy), Is.StringEnding("(changed since the review)"));
            Assert.That(Banners.Single(), Is.StringStarting("Changed since the review"));
            Assert.That(Window.Button("Suppress on this line").enabledInHierarchy, Is.False);
            Assert.That(Window.All("underline--minor"), Is.Empty);

            Click("Review 1 changed script");
            Assert.That(Rows, Is.EqualTo(new[] { "Enemy.cs 2", "i :9", "! :10" }));
            Assert.That(Banners, Is.Empty);
        }

        [Test]
        public void ComingBackToTheWindowNoticesASaveThatUnityHasNotImported()
        {
            Review(Enemy);
            Project.Write(Enemy, Scripts.Clean("Enemy"));
            Return();
            Click("Review this script");
            Assert.That(Verdict, Is.EqualTo("APPROVE"));
        }

        [Test]
        public void ReviewOnSaveMergesIntoWhatIsShown()
        {
            PersonalSettings.ReviewOnSave.Set(true);
            Review("Assets");
            Save("Assets/Baker.cs", Scripts.Baker);
            Assert.That(Verdict, Is.EqualTo("REQUEST CHANGES"));
            Assert.That(Rows.Skip(Rows.Length - 3), Is.EqualTo(EnemyRows));

            Save("Assets/Baker.cs", Scripts.Clean("Baker"));
            Assert.That(Verdict, Is.EqualTo("COMMENT"));
            Assert.That(Rows, Is.EqualTo(EnemyRows));
        }

        [Test]
        public void TheTeamsGateJudgesMergedResults()
        {
            PersonalSettings.ReviewOnSave.Set(true);
            Project.Write("linesman.toml", "[gate]\nmax_blockers = 1\nmax_majors = 1\n");
            Review("Assets");
            Save("Assets/Baker.cs", Scripts.Baker);
            Assert.That(Tally, Is.StringStarting("1 blocker"));
            Assert.That(Verdict, Is.EqualTo("COMMENT"));

            Save("Assets/Boss.cs", Scripts.Enemy.Replace("Enemy", "Boss"));
            Assert.That(Verdict, Is.EqualTo("REQUEST CHANGES"));
            Assert.That(Failures.Single(), Is.StringStarting("max-majors: 2 major findings, over the limit of 1"));
        }

        [Test]
        public void ASyntaxWarningLastsAsLongAsItsCause()
        {
            PersonalSettings.ReviewOnSave.Set(true);
            // It is valid, and the parser rejects it.
            Save(Enemy, "class Enemy { void Start() { var x = c is var (d, e) || f is A.B<C>[] g; } }\n");
            Review("Assets");
            Save(Door, Scripts.Clean("Door"));
            Assert.That(Details("The gate's warnings").Single(), Is.StringStarting($"syntax-error: {Enemy}:1"));
            Assert.That(Verdict, Is.EqualTo("COMMENT"));

            Save(Enemy, Scripts.Clean("Enemy"));
            Assert.That(Verdict, Is.EqualTo("APPROVE"));
        }

        [Test]
        public void ReviewOnSaveOpensNoWindowAndRespectsExclusions()
        {
            PersonalSettings.ReviewOnSave.Set(true);
            Project.Write("linesman.toml", "exclude = [\"Assets/Vendor/\"]\n");
            Project.Write("Assets/Vendor/Gate.cs", Scripts.Tags("Gate", 1));
            Save(Door, Scripts.Tags("Door", 1));
            Assert.That(Unity.Window, Is.Null);
            Assert.That(Badge(Door), Is.EqualTo("1"));
            Assert.That(Badge("Assets/Vendor/Gate.cs"), Is.Null);
        }

        [Test]
        public void RepeatedSavesDoNotPileUpResults()
        {
            PersonalSettings.ReviewOnSave.Set(true);
            Review("Assets");
            for (var count = 1; count <= 5; count++) Save(Door, Scripts.Tags("Door", count));
            Assert.That(Badge(Door), Is.EqualTo("5"));
            Reload();
            Assert.That(NativeJobs.Statuses(), Has.Count.EqualTo(2));
        }

        [Test]
        public void ADeletedScriptTakesItsFindingsAlong()
        {
            Save("Assets/Baker.cs", Scripts.Baker);
            Review("Assets");
            Assert.That(Verdict, Is.EqualTo("REQUEST CHANGES"));

            Save("Assets/Baker.cs", null);
            Assert.That(Rows, Is.EqualTo(EnemyRows));
            Assert.That(Verdict, Is.EqualTo("COMMENT"));
            Assert.That(Badge("Assets"), Is.EqualTo("2"));
        }
    }
}
