using System.IO;
using System.Linq;
using NUnit.Framework;
using StandIn;
using UnityEditor;
using UnityEngine.UIElements;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    /// <summary>The Review tab when it has something other than findings to show.</summary>
    internal sealed class StateTests : EditorTest
    {
        [Test]
        public void CancellingSaysSoAndKeepsTheEarlierResults()
        {
            Review(Enemy);
            StartReview("Assets");
            Assert.That(Page, Is.StringStarting("Reviewing Assets"));
            Assert.That(Window.Q<ProgressBar>(), Is.Not.Null);

            Click("Cancel");
            Assert.That(Page, Is.StringStarting("Review cancelled"));
            Click("Show the last results");
            Assert.That(Rows, Is.EqualTo(EnemyRows));
            Assert.That(Window.One("verdict__extent").Text(), Is.StringStarting("Enemy.cs"));
        }

        [Test]
        public void ANewReviewReplacesOneThatIsRunning()
        {
            Project.Write("Assets/Door.cs", Scripts.Tags("Door", 1));
            StartReview("Assets");
            Review(Enemy);
            Assert.That(Rows, Is.EqualTo(EnemyRows));
            Assert.That(Badge("Assets/Door.cs"), Is.Null);
        }

        [Test]
        public void AFailureNamesItsCauseAndCanBeRetried()
        {
            Project.Write("linesman.toml", "\nmisspelt = true\n");
            Review(Enemy);
            Assert.That(Page, Is.StringStarting("Could not review Enemy.cs").And.StringContaining("misspelt"));

            Project.Write("linesman.toml", "");
            Window.One("page").Click("Review again");
            Assert.That(Rows, Is.EqualTo(EnemyRows));
        }

        [Test]
        public void ACleanScriptIsApproved()
        {
            Project.Write("Assets/Calm.cs", Scripts.Clean("Calm"));
            Review("Assets/Calm.cs");
            Assert.That(Verdict, Is.EqualTo("APPROVE"));
            Assert.That(Page, Is.StringContaining("found nothing in 1 script"));
        }

        [Test]
        public void AnEmptyFolderIsNotAnApproval()
        {
            Directory.CreateDirectory(Project.PathOf("Assets/Art"));
            Review("Assets/Art");
            Assert.That(Verdict, Is.EqualTo("NOTHING REVIEWED"));
        }

        [Test]
        public void WhatWasLeftOutIsListed()
        {
            Project.Write("Assets/Huge.cs", "// " + new string('x', 2 << 20));
            Project.Write("Assets/Vendor/Door.cs", Scripts.Tags("Door", 1));
            Project.Write("linesman.toml", "exclude = [\"Assets/Vendor/\"]\n");
            Review("Assets");
            Assert.That(Window.Named("details").Text(), Is.StringStarting("1 not reviewed"));
            Assert.That(Details("Not reviewed (1)").Single(), Is.StringStarting("Assets/Huge.cs: "));
            Assert.That(Details("Notes"), Has.Some.StringContaining("1 script"));
            Assert.That(Details("How this review was made"), Is.Not.Empty);
            Assert.That(Inspector("Assets/Huge.cs"), Is.StringStarting("Linesman: not reviewed: "));
        }

        [Test]
        public void TheLogOpensAndTellsOfTheReview()
        {
            Review(Enemy);
            Click("Open log");
            Assert.That(File.ReadAllText(Unity.Opened.Single()), Is.StringContaining("review"));
        }

        [TestCase(true, "skin--dark")]
        [TestCase(false, "skin--light")]
        public void TheWindowFollowsTheSkin(bool isPro, string className)
        {
            EditorGUIUtility.isProSkin = !isPro;
            Unity.ChooseMenuItem(WindowItem);
            EditorGUIUtility.isProSkin = isPro;
            Settle();
            Assert.That(Window[0].GetClasses().Single(name => name.StartsWith("skin")), Is.EqualTo(className));
            Assert.That(Window[0].styleSheets, Has.Count.EqualTo(1));
        }

        [Test]
        public void AReviewGoesOnWhileTheWindowIsClosed()
        {
            StartReview(Enemy);
            Unity.CloseWindow();
            Settle();
            Unity.ChooseMenuItem(WindowItem);
            Assert.That(Rows, Is.EqualTo(EnemyRows));
        }
    }
}
