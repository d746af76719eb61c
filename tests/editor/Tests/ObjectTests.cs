using System.Linq;
using Linesman.Core;
using Linesman.Integration;
using NUnit.Framework;
using StandIn;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    /// <summary>From a finding to its GameObject, and from a GameObject to its findings.</summary>
    internal sealed class ObjectTests : EditorTest
    {
        const string Prefab = "Assets/Game/Boss.prefab";
        const string Scene = "Assets/Game/Arena.unity";

        GameObject boss;
        GameObject namesake;

        static Session Session => EditorSession.Current;

        // The first of the two objects of one name is sound.
        [SetUp]
        public void AddAnObjectWithABrokenReference()
        {
            Project.Write("Packages/manifest.json", @"{ ""dependencies"": {} }");
            Project.Write("Assets/Game.meta", Prefabs.Meta('e'));
            Project.Write(Enemy + ".meta", Prefabs.Meta('a'));
            foreach (var (path, guid) in new[] { (Prefab, 'b'), (Scene, 'c') })
            {
                Project.Write(path, Prefabs.Using('a', $"body: {{fileID: 54, guid: {new string('d', 32)}, type: 3}}"));
                Project.Write(path + ".meta", Prefabs.Meta(guid));
            }
            Project.Write(Enemy, "public class Enemy : UnityEngine.MonoBehaviour\n{\n    public UnityEngine.Rigidbody body;\n"
                + "    public bool IsHero => tag == \"Hero\";\n}\n");
            (namesake, boss) = (new GameObject("Boss", 7), new GameObject("Boss", 1));
            SceneManager.Saved[Scene] = new Object[] { namesake, boss };
            SceneManager.Saved[Prefab] = new Object[] { new GameObject("Boss", 1) };
            Review("Assets");
        }

        [Test]
        public void AFindingNamesItsObjectComponentAndField()
        {
            var target = ObjectIn(Prefab);
            Assert.That((target.Path, target.Component, target.Field), Is.EqualTo(("Boss", "Enemy", "body")));
        }

        [Test]
        public void ThePrefabOrSceneIsOpenedAndTheObjectSelected()
        {
            Reveal(Prefab);
            Assert.That(Selection.activeObject, Is.SameAs(PrefabStageUtility.GetCurrentPrefabStage().prefabContentsRoot));
            Reveal(Scene);
            Assert.That(Selection.activeObject, Is.SameAs(boss));
            Assert.That(PrefabStageUtility.GetCurrentPrefabStage(), Is.Null);
        }

        [TestCase(true)]
        [TestCase(false)]
        public void AnUnsavedOrPlayingSceneStaysOpenIfTheUserWantsThat(bool isPlaying)
        {
            EditorSceneManager.SetDirty("Harbour", !isPlaying);
            Unity.Play(isPlaying);
            Unity.Agrees = false;
            Reveal(Scene);
            Assert.That(SceneManager.GetSceneAt(0).name, Is.EqualTo("Harbour"));
            Assert.That(SelectedAsset, Is.EqualTo(Scene));
        }

        [Test]
        public void AFileThatIsNoAssetOpensInTheIde()
        {
            var path = Project.PathOf("ProjectSettings/ProjectVersion.txt");
            Session.Host.Reveal(path, null);
            Assert.That(Unity.Opened, Is.EqualTo(new[] { path + ":1" }));
        }

        [Test]
        public void TheHierarchyMarksTheObjectAndInstancesOfThePrefab()
        {
            var instance = new GameObject("Boss (1)", 500) { Source = new GameObject("Boss", 1) { AssetPath = Prefab } };
            SceneManager.Saved[Scene] = new Object[] { namesake, boss, instance };
            EditorSceneManager.OpenScene(Scene);
            Assert.That(new[] { namesake, boss, instance }.Select(Mark), Is.EqualTo(new[] { null, "1", "1" }));

            Project.Write(Scene, Prefabs.Using('a', "body: {fileID: 0}"));
            Review(Scene);
            Assert.That(new[] { boss, instance }.Select(Mark), Is.EqualTo(new[] { null, "1" }));
        }

        [Test]
        public void TheInspectorSumsUpAPrefabAndAnObjectsComponents()
        {
            Assert.That(Header(new AssetImporter { assetPath = Prefab }), Is.EqualTo("Linesman: 1 minor"));

            EditorSceneManager.OpenScene(Scene);
            boss.Behaviours.Add(new MonoBehaviour { ScriptPath = Enemy });
            Assert.That(Header(boss), Is.EqualTo("Linesman: 2 minor in Enemy"));
            Assert.That(Header(namesake), Is.Null);
        }

        static string Mark(GameObject row) =>
            Unity.Draw(() => EditorApplication.hierarchyWindowItemOnGUI(GameObject.All.IndexOf(row), default)).SingleOrDefault();

        static string Header(Object target) =>
            Unity.Draw(() => Editor.finishedDefaultHeaderGUI(new Editor { targets = new[] { target } })).SingleOrDefault();

        AssetObject ObjectIn(string path) => Session.Reviews.Merged.Find(Project.PathOf(path)).Findings.Single().Object;
        void Reveal(string path) => Session.Host.Reveal(Project.PathOf(path), ObjectIn(path));
    }
}
