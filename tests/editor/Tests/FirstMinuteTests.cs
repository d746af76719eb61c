using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using Linesman.Core;
using Linesman.Integration;
using NUnit.Framework;
using StandIn;
using UnityEditor.PackageManager;
using UnityEngine;

namespace Linesman.MonoTests
{
    /// <summary>Adding, repairing, updating and removing the package.</summary>
    internal sealed class FirstMinuteTests : EditorTest
    {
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
            mkdir -p UnityPackage/Editor/Plugins/{Platform.Current.Name}; touch UnityPackage/{Platform.Current.LibraryPath}",
            () =>
            {
                OpenWithoutALibrary(Platform.Current);
                Screen.Window.Button("Build the library").Click();
                Screen.Reload();
                Assert.That(Screen.Banners.Single(), Is.StringStarting("Preparing"));

                Write(Clone + "/go", "");
                Screen.Settle();
                Assert.That(File.Exists(Library) && Unity.WantsReload);
                Screen.Reload();
                Screen.Settle();
                Assert.That(Screen.Banners, Is.Empty);
            });

        [Test]
        public void AFailedBuildSaysWhyAndCanBeTriedAgain() => WithProgram("cargo", "echo 'error: no linker' >&2", () =>
        {
            OpenWithoutALibrary(Platform.Current);
            Screen.Click("Build the library");
            Assert.That(Screen.Banners.Single(), Is.StringContaining("error: no linker\nBuild the library"));
            Assert.That(Unity.WantsReload, Is.False);
        });

        [Test]
        public void WithoutRustOrItsSourceTheWindowNamesARelease() => WithProgram("none", "", () =>
        {
            OpenWithoutALibrary(Platform.Current);
            Assert.That(Screen.Banners.Single(), Is.StringContaining("rustup.rs").And.StringContaining("#upm"));

            Directory.Delete(Clone + "/rust-core", recursive: true);
            OpenWithoutALibrary(Platform.Current);
            Assert.That(Screen.Banners.Single(), Is.StringContaining("nor the Rust source").And.StringContaining("#upm"));
        });

        [Test, Platform("Linux")]
        public void AQuarantinedLibraryCanBeAllowed() => WithProgram("xattr", "echo \"$*\" > asked", () =>
        {
            Assume.That(!File.Exists("/usr/bin/xattr"), "The system's own xattr would be run.");
            var mac = new Platform(Platform.MacOs, "aarch64");
            var library = $"{Clone}/UnityPackage/{mac.LibraryPath}";
            Write(library, "");
            OpenWithoutALibrary(mac);

            Screen.Click("Copy the command");
            Assert.That(GUIUtility.systemCopyBuffer, Is.StringContaining(@"/it'\''s $HOME"));
            Screen.Click("Allow the library");
            Assert.That(
                File.ReadAllText(Path.GetDirectoryName(library) + "/asked"),
                Is.EqualTo("-d com.apple.quarantine liblinesman_native.dylib\n"));
            Assert.That(Unity.WantsReload);
        });

        [Test]
        public void AnUpdateAsksForARestartOnlyIfTheOldLibraryIsLoaded()
        {
            Write(Library, "never loaded");
            Update("loaded");
            Assert.That(Unity.Window, Is.Null);
            Screen.Review(Enemy);
            Screen.Reload();
            Screen.Settle();
            Assert.That(Screen.Banners, Is.Empty);

            Unity.CloseWindow();
            Update("the newest");
            Assert.That(Screen.Banners.Single(), Is.StringStarting("Restart Unity"));
        }

        [Test]
        public void RemovalLeavesOnlyTheTeamsSettings()
        {
            Project.Write("linesman.toml", "");
            var before = Files();
            Screen.Review(Enemy);
            PersonalSettings.Badges.Set(false);
            Job.Await(Request.SaveSnapshot(Project.Root), TimeSpan.FromMinutes(5));
            Events.registeringPackages(new PackageRegistrationEventArgs { removed = Another });
            Assert.That(Files().Except(before).Count(), Is.GreaterThan(2));

            Unity.Agrees = false;
            Events.registeringPackages(new PackageRegistrationEventArgs { removed = Ours });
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
            Unity.Agrees = agrees;
            Events.registeringPackages(new PackageRegistrationEventArgs { removed = Ours });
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

        // This process has loaded the library for good. LibraryTests has processes that cannot.
        static void OpenWithoutALibrary(Platform platform)
        {
            Unity.ChooseMenuItem(Screen.WindowItem);
            EditorSession.Current.Installation.Check(platform, Remedies.MissingLibrary);
            Screen.Settle();
        }

        static void Write(string path, string text)
        {
            Directory.CreateDirectory(Path.GetDirectoryName(path));
            File.WriteAllText(path, text);
        }

        string[] Files() => Directory.GetFiles(Project.Root, "*", SearchOption.AllDirectories);

        void Update(string library)
        {
            Write(Library, library);
            Screen.Reload();
            Registered(new PackageRegistrationEventArgs { changedTo = Ours });
        }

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
