using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;

namespace Linesman.Core
{
    /// <summary>An operating system and processor, and where its binaries are in the package.</summary>
    internal sealed class Platform
    {
        public const string Windows = "windows";
        public const string MacOs = "macos";
        public const string Linux = "linux";

        public static readonly Platform Current = new Platform(
            RuntimeInformation.IsOSPlatform(OSPlatform.Windows) ? Windows
            : RuntimeInformation.IsOSPlatform(OSPlatform.OSX) ? MacOs
            : Linux,
            RuntimeInformation.ProcessArchitecture == Architecture.Arm64 ? "aarch64" : "x86_64");

        public Platform(string os, string cpu) => (Os, Name) = (os, $"{os}-{cpu}");

        public string Os { get; }
        public string Name { get; }
        public string CliPath => $"Binaries~/{Name}/{ProgramName("linesman")}";

        public string LibraryPath => $"Binaries~/{Name}/" + Os switch
        {
            Windows => $"{NativeMethods.Library}.dll",
            MacOs => $"lib{NativeMethods.Library}.dylib",
            _ => $"lib{NativeMethods.Library}.so",
        };

        /// <summary>Null if it is neither in <paramref name="folder"/> nor on the PATH.</summary>
        public string FindProgram(string name, string folder) => (Environment.GetEnvironmentVariable("PATH") ?? "")
            .Split(Path.PathSeparator)
            .Prepend(folder)
            .Where(each => each.IndexOfAny(Path.GetInvalidPathChars()) < 0 && Path.IsPathRooted(each))
            .Select(each => Path.Combine(each, ProgramName(name)))
            .FirstOrDefault(File.Exists);

        string ProgramName(string name) => Os == Windows ? name + ".exe" : name;
    }
}
