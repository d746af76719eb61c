using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>Absolute paths with forward slashes and none at the end, which identify files here.</summary>
    internal static class DiskPath
    {
        public static readonly StringComparer Comparer =
            Path.DirectorySeparatorChar == '\\' ? StringComparer.OrdinalIgnoreCase : StringComparer.Ordinal;

        public static string Of(string path) =>
            Path.GetFullPath(path).Replace(Path.DirectorySeparatorChar, '/').TrimEnd('/');

        public static string Of(string root, string path) => Of(Path.Combine(root + "/", path));

        /// <summary>As the core names a file. That of a local package may start with "..".</summary>
        public static string Relative(string root, string path) =>
            Path.GetRelativePath(root, path).Replace(Path.DirectorySeparatorChar, '/');

        /// <summary>The path, then each folder around it.</summary>
        public static IEnumerable<string> SelfAndFolders(string path)
        {
            for (var end = path.Length; end > 0; end = path.LastIndexOf('/', end - 1))
            {
                yield return path.Substring(0, end);
            }
        }

        public static bool IsInside(string path, string folder) =>
            path.Length > folder.Length
            && path[folder.Length] == '/'
            && Comparer.Equals(path.Substring(0, folder.Length), folder);

        public static bool IsAtOrInside(string path, ISet<string> paths) => SelfAndFolders(path).Any(paths.Contains);

        public static string Name(string path) => path.Substring(path.LastIndexOf('/') + 1);

        public static bool IsInPackageCache(string path) => path.Contains("/Library/PackageCache/");

        public static bool IsScript(string path) => path.EndsWith(".cs", StringComparison.OrdinalIgnoreCase);
    }
}
