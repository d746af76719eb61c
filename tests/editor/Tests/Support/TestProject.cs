using System;
using System.IO;
using Linesman.Core;
using StandIn;

namespace Linesman.MonoTests
{
    /// <summary>A Unity project in a temporary folder whose name is not plain ASCII.</summary>
    internal sealed class TestProject : IDisposable
    {
        public TestProject()
        {
            Write("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.20f1\n");
            Directory.CreateDirectory(PathOf("Assets"));
        }

        /// <summary>The folder around the project, for what lies outside it.</summary>
        public string Folder { get; } = DiskPath.Of(Path.GetTempPath(), $"linesman-{Guid.NewGuid():N}");

        public string Root => Folder + "/我的 game";

        public string PathOf(string path) => DiskPath.Of(Root, path);
        public string Read(string path) => File.ReadAllText(PathOf(path));

        public void Write(string path, string text)
        {
            Directory.CreateDirectory(Path.GetDirectoryName(PathOf(path)));
            File.WriteAllText(PathOf(path), text);
        }

        public void WriteFiveThousandFindings()
        {
            for (var i = 0; i < 100; i++) Write($"Assets/Many/Trap{i:00}.cs", Scripts.Tags($"Trap{i:00}", 50));
        }

        /// <summary>Adds the part of the sample that has tests, of which PowerUpExpires fails.</summary>
        public void WriteSample()
        {
            foreach (var folder in new[] { "Assets/Scripts/PowerUps", "Assets/Tests" })
            {
                Copy(Path.Combine(Repository.Root, "samples/CoinRush", folder), folder);
            }
        }

        public void Copy(string source, string folder)
        {
            foreach (var file in Directory.GetFiles(source, "*", SearchOption.AllDirectories))
            {
                Write(folder + file.Substring(source.Length), File.ReadAllText(file));
            }
        }

        /// <summary>An Editor that has just opened this project.</summary>
        public EditorMemory NewEditor() =>
            new EditorMemory { Root = Root, Packages = { ["Packages/com.linesman.editor"] = Repository.Package } };

        public void Dispose() => Directory.Delete(Folder, recursive: true);
    }
}
