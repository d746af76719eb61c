using System.Linq;
using Linesman.Core;
using NUnit.Framework;
using StandIn;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEditor.UIElements;
using UnityEngine;
using UnityEngine.SceneManagement;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    /// <summary>Findings and evidence in scenes, prefabs and .meta files.</summary>
    internal sealed class AssetTests : EditorTest
    {
        const string Boss = "Assets/Game/Boss.prefab";

        [Test]
        public void AFindingInAPrefabCanOnlyBeAccepted()
        {
            Project.Write(Boss, Prefabs.Of(1, 2, 1));
            Review(Boss);
            Assert.That(Rows.First(), Is.EqualTo("Boss.prefab 1"));
            Assert.That(Window.Button("Suppress"), Is.Null);

            Click("Accept finding");
            Assert.That(Verdict, Is.EqualTo("APPROVE"));
        }

        [Test]
        public void AFindingShowsItsObjectWhichOneClickOpensAndSelects()
        {
            Project.Write(Enemy,
                "public class Enemy : UnityEngine.MonoBehaviour { public UnityEngine.Rigidbody mainBody; }\n");
            Project.Write(Enemy + ".meta", Prefabs.Meta('a'));
            Project.Write(Boss, Prefabs.Using('a', $"mainBody: {{fileID: 54, guid: {new string('d', 32)}, type: 3}}"));
            Project.Write("Packages/manifest.json", @"{ ""dependencies"": {} }");
            Project.Write(Boss + ".meta", Prefabs.Meta('b'));
            SceneManager.Saved[Boss] = new Object[] { new GameObject("Boss", 1) };
            Review(Boss);
            Assert.That(Rows.Last(), Is.StringEnding(" Boss"));
            Assert.That(Window.One("object").Text(), Is.StringStarting("Object\nBoss\nComponent\nEnemy\nField\nMain Body"));
            Assert.That(Window.All("code-line"), Is.Empty);

            Card.Click("Select object");
            Assert.That(Selection.activeObject, Is.SameAs(PrefabStageUtility.GetCurrentPrefabStage().prefabContentsRoot));
            Click("Show text");
            Assert.That(FlaggedLine.Code(), Is.StringContaining("mainBody: {fileID: 54"));
        }

        [TestCase("m_OnClick.m_PersistentCalls.m_Calls.Array.data[2].m_MethodName",
            "        m_MethodName: Open", "m_OnClick/Element 2/m_MethodName = Open")]
        [TestCase("target", "  target: {fileID: 0}", "target = None")]
        [TestCase("target", "  target: {fileID: 11, guid: abc}", "target = ")]
        [TestCase("speed", "    - target: {fileID: 0}", "speed = ")]
        public void AFieldAndItsValueReadAsInTheInspector(string field, string line, string shown)
        {
            var place = new ObjectPlace(new AssetObject { Path = "Door", Field = field }, line, null);
            Assert.That($"{string.Join("/", place.Field)} = {place.Value}", Is.EqualTo(shown));
        }

        [Test]
        public void EnterOnAFileThatIsNoAssetOpensItInTheIde()
        {
            OpenTab("Review");
            Click("Review project");
            Window.Q<ToolbarSearchField>().value = "ProjectVersion";
            Findings.Choose();
            Assert.That(Card.Button("Select asset"), Is.Null);
            Assert.That(Unity.Opened, Is.EqualTo(new[] { Project.PathOf("ProjectSettings/ProjectVersion.txt") + ":1" }));
        }

        [Test]
        public void ALongSceneIsShownAroundTheLineThatIsWanted()
        {
            const string scene = "Assets/Harbour.unity";
            Project.Write(scene, Prefabs.Of(Enumerable.Range(1, 4000).Append(1).ToArray()));
            Review(scene);
            Click("Show text");
            Assert.That(Window.One("source__path").Text(), Is.StringContaining("lines 7007 to 12006 of 12006"));
            Assert.That(FlaggedLine.Number(), Is.EqualTo(12003));

            Card.Click("Harbour.unity:");
            Assert.That(SourceLine(3).Code(), Is.EqualTo("--- !u!1 &1"));
            Assert.That(SelectedAsset, Is.EqualTo(scene));
            Click("Back to the finding");
            Assert.That(FlaggedLine.Number(), Is.EqualTo(12003));
        }

        [Test]
        public void ARenamedFieldLeadsToThePrefabThatLosesItsValue()
        {
            const string mover = "Assets/Game/Mover.cs";
            const string script =
                "using UnityEngine;\n\npublic class Mover : MonoBehaviour\n{\n    public float speed;\n}\n";
            Project.Write(".gitignore", "Library/\n");
            Project.Write(mover, script);
            Project.Write(mover + ".meta", Prefabs.Meta('a'));
            Project.Write(Boss, Prefabs.Using('a', "speed: 7.5"));
            Project.Write(Boss + ".meta", Prefabs.Meta('b'));
            Project.CommitAll();
            Project.Write(mover, script.Replace("speed", "pace"));
            Project.Git("add --all");

            OpenTab("Commit");
            Assert.That(Card.Text(), Is.StringContaining("lost-serialized-value"));
            Card.Click("Boss.prefab:");
            Assert.That(SelectedAsset, Is.EqualTo(Boss));
            Assert.That(Window.One("object").Text(),
                Is.EqualTo("Object\nBoss\nComponent\nMover\nField\nSpeed\nValue\n7.5"));

            Click("Back to the finding");
            Click("Apply fix");
            Project.Git("add --all");
            Return();
            Assert.That(Verdict, Is.EqualTo("APPROVE"));
        }
    }
}
