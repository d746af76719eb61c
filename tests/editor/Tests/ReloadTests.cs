using System.Threading;
using NUnit.Framework;
using StandIn;
using UnityEditor.UIElements;
using UnityEngine;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    /// <summary>
    /// What must survive a reload, played inside one domain. <see cref="AppDomainTests"/> unloads real ones.
    /// </summary>
    internal sealed class ReloadTests : EditorTest
    {
        [Test]
        public void AReviewThatHasNotYetReachedTheLibraryIsNotLost()
        {
            using (new StalledThreadPool())
            {
                StartReview(Enemy);
                Reload();
            }
            Assert.That(Page, Is.StringStarting("Reviewing Enemy.cs"));
            Settle();
            Assert.That(Rows, Is.EqualTo(EnemyRows));
        }

        [Test]
        public void TheUserKeepsTheirPlace()
        {
            Project.Write("Assets/Door.cs", Scripts.Tags("Door", 3));
            Review("Assets");
            Window.Switch("Show major", false);
            Window.Q<ToolbarSearchField>().value = "tag";
            Press(KeyCode.LeftArrow);
            SelectRow(3);
            Reload();
            Settle();
            Assert.That(Rows, Is.EqualTo(new[] { "Enemy.cs 1", "Door.cs 3", "i :7", "i :8", "i :9" }));
            Assert.That(Findings.selectedIndex, Is.EqualTo(3));
            Assert.That(Window.Q<ToolbarSearchField>().value, Is.EqualTo("tag"));
        }

        [Test]
        public void AFixAndItsUndoSurviveAReloadAtAnyMoment([Range(0, 8)] int ticks)
        {
            Review(Enemy);
            ClickAndReload("Apply fix", ticks);
            Assert.That(Rows, Is.EqualTo(new[] { "Enemy.cs 1", "i :8" }));
            ClickAndReload("Undo", ticks);
            Assert.That(Project.Read(Enemy), Is.EqualTo(Scripts.Enemy));
            Assert.That(Rows, Is.EqualTo(EnemyRows));
        }

        [Test]
        public void AChangeOfSettingsIsCarriedThrough()
        {
            Review(Enemy);
            SelectRow(1);
            Press(KeyCode.M);
            Unity.OpenMenu.Items["Disable rule " + Scripts.TagRule]();
            Reload();
            Settle();
            Assert.That(Tally, Is.EqualTo("1 major"));
        }

        [Test]
        public void ACancelledReviewStaysCancelled()
        {
            StartReview(Enemy);
            ClickAndReload("Cancel", 0);
            Assert.That(Page, Is.StringStarting("Review cancelled"));
            Click("Review again");
            Assert.That(Rows, Is.EqualTo(EnemyRows));
        }

        [Test]
        public void AJobThatTheLibraryHasLostIsAnErrorWithAWayOut()
        {
            Review(Enemy);
            var memory = Unity.Unload();
            for (var id = NativeJobs.NextId(); id > 0; id--) Core.NativeLibrary.Release(id);
            Load(memory);
            Settle();
            Assert.That(Page, Is.StringContaining("no longer knows this job"));
            Click("Review again");
            Assert.That(Rows, Is.EqualTo(EnemyRows));
        }

        static void ClickAndReload(string title, int ticks)
        {
            Window.Button(title).Click();
            for (var i = 0; i < ticks; i++)
            {
                Thread.Sleep(2);
                Unity.Tick();
            }
            Reload();
            Settle();
        }
    }
}
