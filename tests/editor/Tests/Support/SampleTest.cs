using System;
using System.Linq;
using Linesman.Integration;
using NUnit.Framework;
using StandIn;
using UnityEditor;
using UnityEditor.Compilation;
using UnityEditor.TestTools.TestRunner.TestRun;
using UnityEditor.UIElements;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    /// <summary>An Editor with the Test Framework, on a project with the sample's power-ups and their tests.</summary>
    internal abstract class SampleTest : ModelTest
    {
        protected const string Timers = "Assets/Scripts/PowerUps/PowerUpTimers.cs";
        protected const string Pickup = "Assets/Scripts/PowerUps/Pickup.cs";
        protected const string FailingTest = "CoinRush.Tests.PowerUpTimersTests.PowerUpExpires";
        protected const string FaultyLoop = "foreach (Timer timer in timers)";
        protected const string SoundLoop = "foreach (Timer timer in timers.ToArray())";

        /// <summary>Such as "1 test Door.cs:12".</summary>
        protected static string[] Problems => Window.All("row--single")
            .Select(row => $"{row.One("row__standing").Text()} {row.tooltip.Split('\n').Last()}".Trim())
            .ToArray();

        protected static string Extent => Window.One("verdict__extent").Text();

        [SetUp]
        public void AddTheSample()
        {
            Project.WriteSample();
            Save(Enemy, null);
            var memory = Unity.Unload();
            memory.HasTestFramework = true;
            Framework.Reset();
            Load(memory);
            OpenTab("Tests");
        }

        protected static void SelectTheLoopsFinding()
        {
            Review(Timers);
            Window.Q<ToolbarSearchField>().value = "collection-changed-in-foreach";
            Settle();
            Assert.That(FlaggedLine.Code().Trim(), Is.EqualTo(FaultyLoop));
        }

        /// <summary>Clicks, and waits for the run and its explanation.</summary>
        protected static void Run(string button)
        {
            Window.Button(button).Click();
            FinishRun();
        }

        protected static void FinishRun() =>
            RunAndReloadUntil(() => Framework.IsIdle && !EditorSession.Current.Tests.IsRunning);

        protected static void RunAndReloadUntil(Func<bool> isDone)
        {
            RunUntil(() =>
            {
                if (Unity.WantsReload) Reload();
                return isDone();
            });
            Settle();
        }

        /// <summary>Edits a script in the IDE and comes back to Unity, which compiles it.</summary>
        protected void Edit(string path, string old, string text)
        {
            Assert.That(Project.Read(path), Is.StringContaining(old));
            Project.Write(path, Project.Read(path).Replace(old, text));
            Recompile();
        }

        // Unity tells of the imported scripts only when it has compiled them.
        protected static void Recompile()
        {
            CompilationPipeline.Compile();
            if (Unity.WantsReload) Reload();
            AssetDatabase.Refresh();
            Settle();
        }
    }
}
