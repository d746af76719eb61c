using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text;
using Linesman.Core;
using NUnit.Framework;
using StandIn;

namespace Linesman.MonoTests
{
    /// <summary>Real domains in one process, each of which loads the library that its package has.</summary>
    internal sealed class LibraryTests
    {
        TestProject project;
        EditorMemory memory;

        static string Outdated => Directory.GetFiles(Path.Combine(Repository.Build, "outdated")).Single();
        string Package => project.Folder + "/package";
        string Installed => DiskPath.Of(Package, Platform.Current.LibraryPath);
        string[] Copies => Directory.GetFiles(project.PathOf("Temp/Linesman"));

        [SetUp]
        public void AddThePackageWithoutItsLibrary()
        {
            project = new TestProject();
            project.Write("Assets/Enemy.cs", Scripts.Enemy);
            project.Write("../package/Editor/UI/Linesman.uss", "");
            Directory.CreateDirectory(Path.GetDirectoryName(Installed));
            memory = project.NewEditor();
            memory.Packages["Packages/" + Installation.PackageName] = Package;
            memory.Values["user/Linesman.ReviewOnStart"] = "True";
        }

        [TearDown]
        public void RemoveIt() => project.Dispose();

        [Test]
        public void AnUpdateNeedsNoRestart()
        {
            Install(Outdated, "0.0.1");
            Assert.That(OpenWindow(), Is.StringContaining("speaks version 0"));

            Install(SharedLibrary.File.Path, "0.0.2");
            Assert.That(OpenWindow(), Is.EqualTo("2"));
            project.Write("Assets/Door.cs", Scripts.Tags("Door", 1));
            Assert.That(OpenWindow(), Is.EqualTo("2"), "A plain reload keeps the library's results.");

            // The same size, date and path. Its job ids start again, so the old ones must not be resumed.
            Install(SharedLibrary.File.Path, "0.0.3");
            Assert.That(OpenWindow(), Is.EqualTo("3"));
            Assert.That(Copies, Has.Length.EqualTo(3));
        }

        [Test, Platform("Linux")]
        public void OnlyTheCopyIsLoaded()
        {
            Install(Outdated, "0.0.1");
            OpenWindow();
            Assert.That(File.ReadAllText("/proc/self/maps"), Is.StringContaining(Copies.Single()).And.Not.StringContaining(Installed));
        }

        [Test]
        public void AMissingLibrarySaysHowToGetOne() =>
            Assert.That(OpenWindow(), Is.StringContaining("has no library").And.StringContaining("#upm"));

        [Test, Platform("Linux")]
        public void AFileThatIsNoLibraryIsRefusedInTheLoadersOwnWords()
        {
            File.WriteAllText(Installed, "version https://git-lfs.github.com/spec/v1\noid sha256:" + new string('0', 64));
            Assert.That(OpenWindow(), Is.StringContaining("invalid ELF header"));
        }

        [Test]
        public void TheReviewClientPrintsTheWindowsFindings()
        {
            var start = new ProcessStartInfo(Repository.Mono, $"Linesman.ReviewClient.exe \"{project.Root}\"")
            {
                WorkingDirectory = Repository.Build,
                UseShellExecute = false,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
                StandardOutputEncoding = Encoding.UTF8,
            };
            using var process = Process.Start(start);
            var output = process.StandardOutput.ReadToEnd() + process.StandardError.ReadToEnd();
            process.WaitForExit();
            Assert.That(process.ExitCode, Is.EqualTo(0), output);
            Assert.That(output, Is.StringContaining($"Assets/Enemy.cs:8:13: minor {Scripts.TagRule}: "));
        }

        void Install(string library, string version)
        {
            File.Copy(library, Installed, overwrite: true);
            File.SetLastWriteTimeUtc(Installed, new DateTime(2020, 1, 1));
            File.WriteAllText(Package + "/package.json", $"{{ \"version\": \"{version}\" }}");
        }

        string OpenWindow()
        {
            var shown = "";
            memory = RemoteEditor.Visit(memory, editor => shown = editor.OpenWindow(), SharedLibrary.OwnLibraryDomain);
            return shown;
        }
    }
}
