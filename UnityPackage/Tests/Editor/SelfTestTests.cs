using System.Collections;
using Linesman.Core;
using Linesman.Integration;
using NUnit.Framework;
using UnityEditor;
using UnityEngine;
using UnityEngine.TestTools;

namespace Linesman.EditModeTests
{
    /// <summary>What only a real Editor can confirm. Run them from Unity's Test Runner, or in batch mode.</summary>
    [TestFixture]
    public sealed class SelfTestTests
    {
        [UnityTest]
        public IEnumerator EveryCheckOfTheSelfTestPasses()
        {
            var test = new SelfTest();
            using (var steps = test.Run())
            {
                while (steps.MoveNext()) yield return null;
            }
            System.Console.WriteLine(test.Report);
            Assert.That(test.HasFailed, Is.False, test.Report);
        }

        [Test]
        public void ASettingCanBeRemoved()
        {
            const string key = "Linesman.Test";
            EditorUserSettings.SetConfigValue(key, "set");
            EditorUserSettings.SetConfigValue(key, null);
            Assert.That(EditorUserSettings.GetConfigValue(key), Is.Null);
        }

        // The bridge reads an internal list to know this, and it is how a cancelled run is noticed.
        [Test]
        public void TheTestRunnerBridgeSeesThisRunAndIsOffInBatchMode() => Assert.That(
            new UnityHost().TestRunner?.Obstacle, Is.EqualTo(Application.isBatchMode ? (Obstacle?)null : Obstacle.AnotherRun));
    }
}
