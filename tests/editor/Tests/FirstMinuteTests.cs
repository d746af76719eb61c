using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using Linesman.Core;
using Linesman.Integration;
using NUnit.Framework;
using StandIn;
using UnityEditor.PackageManager;

namespace Linesman.MonoTests
{
    /// <summary>Adding, repairing, updating and removing the package.</summary>
    internal sealed class FirstMinuteTests : EditorTest
    {
        const string RemoveItem = "Tools/Linesman/Remove Linesman's files...";

        static readonly PackageInfo[] Ours = { new PackageInfo { name = Installation.PackageName } };
        static readonly PackageInfo[] Another = { new PackageInfo { name = "com.unity.timeline" } };

        string Clone => Project.Folder + "/it's $HOME & 源";
        string Library => $"{Clone}/UnityPackage/{Platform.Current.LibraryPath}";

        [SetUp]
        public void AddThePackageByPath()
        {
            Write($"{Clone}/rust-core/ffi/Cargo.toml", "");
            Write($"{Clone}/UnityPackage/Editor/UI/Linesman.uss", "");
            Unity.Memory.Packages["Packages/" + Installation.PackageName] = Clone + "/UnityPackage";
        }

        [Test]
        public void AddingThePackageOpensAWindowThatOffersAReview()
        {
            Registered(new PackageRegistrationEventArgs { added = Another });
            Assert.That(Unity.Window, Is.Null);

            Registered(new PackageRegistrationEventArgs { added = Ours });
            Assert.That(Screen.Banners, Is.Empty);
            Screen.Window.One("page").Click("Review project");
            Assert.That(Screen.Rows.Take(EnemyRows.Length).ToArray(), Is.EqualTo(EnemyRows));
        }

        [Test]
        public void BatchModeOpensNoWindow()
        {
            Unity.Memory.IsBatchMode = true;
            Registered(new PackageRegistrationEventArgs { added = Ours });
            Assert.That(Unity.Window, Is.Null);
        }

        [Test]
        public void TheImportedSampleHasItsFourMistakes()
        {
            const string folder = "Assets/Samples/Linesman/0.1.0/First review";
            foreach (var file in Directory.GetFiles(Repository.Package + "/Samples~/FirstReview"))
            {
                Project.Write($"{folder}/{Path.GetFileName(file)}", File.ReadAllText(file));
            }
            Screen.Review(folder);
            var findings = new ReviewPresenter(EditorSession.Current).Results.Files.SelectMany(file => file.Findings);
            Assert.That(findings.Select(finding => finding.Rule).ToArray(), Is.EquivalentTo(new[]
            {
                "coroutine-never-started", "event-never-unsubscribed", "scene-search-every-frame", "tag-compared-as-string",
            }));
        }

        [Test]
        public void SourceWithoutALibraryIsBuiltThroughAReload() => WithProgram(
            "cargo",
            $@"[ ""$*"" = 'xtask package --in-place' ] || exit 1
            until [ -e go ]; do sleep 0.05; done
            echo still able to write
            mkdir -p UnityPackage/Binaries~/{Platform.Current.Name}; touch UnityPackage/{Platform.Current.LibraryPath}",
            () =>
            {
                OpenWithoutALibrary();
                Screen.Window.Button("Build the library").Click();
                Screen.Reload();
                Assert.That(Screen.Banners.Single(), Is.StringStarting("Preparing"));

                Write(Clone + "/go", "");
                Screen.Settle();
                Assert.That(File.Exists(Library));
                Assert.That(Screen.Banners, Is.Empty);
            });

        [Test]
        public void AFailedBuildSaysWhyAndCanBeTriedAgain() => WithProgram("cargo", "echo 'error: no linker' >&2", () =>
        {
            OpenWithoutALibrary();
            Screen.Click("Build the library");
            Assert.That(Screen.Banners.Single(), Is.StringContaining("error: no linker\nBuild the library"));
        });

        [Test]
        public void WithoutRustOrItsSourceTheWindowNamesARelease() => WithProgram("none", "", () =>
        {
            OpenWithoutALibrary();
            Assert.That(Screen.Banners.Single(), Is.StringContaining("rustup.rs").And.StringContaining("#upm"));

            Directory.Delete(Clone + "/rust-core", recursive: true);
            OpenWithoutALibrary();
            Assert.That(Screen.Banners.Single(), Is.StringContaining("nor the Rust source").And.StringContaining("#upm"));
        });

        [Test]
        public void CheckingOutABranchWithoutThePackageDeletesNothing()
        {
            Project.CommitAll();
            Screen.Review(Enemy);
            var cli = Path.Combine(Repository.Build, "linesman");
            Assert.That(Job.Await(Request.Hook(Project.Root, RequestAction.Install(cli)), _ => false).Response.Hook.IsInstalled);
            PersonalSettings.Badges.Set(false);
            var before = Files();

            Events.registeringPackages(new PackageRegistrationEventArgs { removed = Another });
            Assert.That(Unity.Window, Is.Not.Null);
            Events.registeringPackages(new PackageRegistrationEventArgs { removed = Ours });
            Screen.Settle();
            Assert.That(Unity.Window, Is.Null);
            Assert.That(Files(), Is.EquivalentTo(before));
            Assert.That(PersonalSettings.Badges.IsOn, Is.False);
        }

        [Test]
        public void RemovalLeavesOnlyTheTeamsSettings()
        {
            Project.Write("linesman.toml", "");
            var before = Files();
            Screen.Review(Enemy);
            PersonalSettings.Badges.Set(false);
            Job.Await(Request.SaveSnapshot(Project.Root), _ => false);
            Unity.Answers.Enqueue(false);
            Unity.ChooseMenuItem(RemoveItem);
            Assert.That(Files().Except(before).Count(), Is.GreaterThan(2));

            Unity.Answers.Enqueue(true);
            Unity.Agrees = false;
            Unity.ChooseMenuItem(RemoveItem);
            Save(Enemy, Scripts.Enemy + "\n");
            Assert.That(Files(), Is.EquivalentTo(before));
            Assert.That(Directory.Exists(Project.PathOf("Library/Linesman")), Is.False);
            Assert.That(Unity.Window, Is.Null);
            Assert.That(Unity.Memory.Values.Where(it => it.Key.StartsWith("user/") && it.Value != null), Is.Empty);
        }

        [TestCase(true)]
        [TestCase(false)]
        public void PreferencesThatOtherProjectsShareGoOnlyIfTheUserAgrees(bool agrees)
        {
            var preferences = Path.Combine(Repository.Preferences, "settings.toml");
            Write(preferences, "language = \"French\"\n");
            Unity.Answers.Enqueue(true);
            Unity.Agrees = agrees;
            Unity.ChooseMenuItem(RemoveItem);
            var isKept = File.Exists(preferences);
            File.Delete(preferences);
            Assert.That(isKept, Is.EqualTo(!agrees));
        }

        static void Registered(PackageRegistrationEventArgs change)
        {
            Events.registeredPackages(change);
            Unity.Tick();
            Screen.Settle();
        }

        // This domain has loaded the library for good. LibraryTests has domains that cannot.
        static void OpenWithoutALibrary()
        {
            Unity.ChooseMenuItem(Screen.WindowItem);
            EditorSession.Current.Installation.Check(() => Remedies.MissingLibrary("no such file"));
            Screen.Settle();
        }

        static void Write(string path, string text)
        {
            Directory.CreateDirectory(Path.GetDirectoryName(path));
            File.WriteAllText(path, text);
        }

        string[] Files() => Directory.GetFiles(Project.Root, "*", SearchOption.AllDirectories);

        /// <summary>Runs a test on a computer whose only program is this shell script.</summary>
        void WithProgram(string name, string script, Action test)
        {
            var home = Project.Folder + "/cargo home";
            Write($"{home}/bin/{name}", $"#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n");
            Process.Start("chmod", $"+x \"{home}/bin/{name}\"").WaitForExit();
            var kept = new[] { "PATH", "CARGO_HOME" }.ToDictionary(it => it, Environment.GetEnvironmentVariable);
            Environment.SetEnvironmentVariable("PATH", home + "/bin");
            Environment.SetEnvironmentVariable("CARGO_HOME", home);
            try
            {
                test();
            }
            finally
            {
                foreach (var variable in kept) Environment.SetEnvironmentVariable(variable.Key, variable.Value);
            }
        }
    }
}
