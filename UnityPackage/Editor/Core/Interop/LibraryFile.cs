using System;
using System.IO;
using System.Security.Cryptography;
using System.Text;

namespace Linesman.Core
{
    /// <summary>
    /// The package's library, which is never loaded itself. A loaded file stays loaded, and on Windows locked,
    /// until Unity quits, so each version is loaded from a copy with a name of its own.
    /// </summary>
    internal sealed class LibraryFile
    {
        readonly string manifest;
        readonly string copies;

        public LibraryFile(string package, string copies)
        {
            Path = DiskPath.Of(package, Platform.Current.LibraryPath);
            (manifest, this.copies) = (DiskPath.Of(package, "package.json"), copies);
        }

        public string Path { get; }

        /// <summary>
        /// Changes with the file, and is empty if there is none. A tarball's files all have one date, so the
        /// package's version counts too.
        /// </summary>
        public string Stamp
        {
            get
            {
                var file = new FileInfo(Path);
                if (!file.Exists) return "";
                var version = File.Exists(manifest) ? File.ReadAllText(manifest) : "";
                return $"{file.Length} {file.LastWriteTimeUtc.Ticks} {Path} {version}";
            }
        }

        /// <summary>Gives the same path in every domain, and so the same library with its jobs.</summary>
        public string Copy()
        {
            using var hasher = SHA256.Create();
            var version = BitConverter.ToUInt64(hasher.ComputeHash(Encoding.UTF8.GetBytes(Stamp)), 0);
            var copy = DiskPath.Of(copies, $"{version:x16}-{DiskPath.Name(Path)}");
            if (File.Exists(copy)) return copy;

            var partial = copy + ".part";
            using (var source = File.OpenRead(Path))
            {
                Directory.CreateDirectory(copies);
                using var target = File.Create(partial);
                source.CopyTo(target);
            }
            File.Move(partial, copy);
            return copy;
        }
    }
}
