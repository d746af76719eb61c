using System;
using System.ComponentModel;
using System.IO;
using System.Threading.Tasks;

namespace Linesman.Core
{
    /// <summary>Whether the package's own library is the one that runs, and the repairs for when it is not.</summary>
    internal sealed class Installation
    {
        public const string PackageName = "com.linesman.editor";

        static readonly TimeSpan RepairCheck = TimeSpan.FromMilliseconds(250);

        readonly Session session;
        Task<Error> check;
        int repair;
        DateTime nextRepairCheck;
        bool hasNotedLibrary;

        public Installation(Session session) => this.session = session;

        public Platform Platform { get; private set; } = Platform.Current;

        /// <summary>Why the library cannot be used, or null.</summary>
        public Error Problem { get; private set; }

        /// <summary>Unity still has the library of the package as it was before an update.</summary>
        public bool NeedsRestart { get; private set; }

        /// <summary>A repair has ended, and the library still does not load.</summary>
        public bool RepairFailed { get; private set; }

        public bool IsRepairing => repair != 0;
        public bool IsBusy => check != null || IsRepairing;
        public string Library => DiskPath.Of(session.Host.PackageRoot, Platform.LibraryPath);
        public string Log => DiskPath.Of(session.Host.ProjectRoot, "Library/Linesman/setup.log");

        /// <summary>The repository around a package that was added by path, or null.</summary>
        public string Sources
        {
            get
            {
                var folder = DiskPath.Of(session.Host.PackageRoot, "..");
                return File.Exists(DiskPath.Of(folder, "rust-core/ffi/Cargo.toml")) ? folder : null;
            }
        }

        /// <summary>Null without Rust.</summary>
        public string Cargo => Platform.Current.FindProgram("cargo", Path.Combine(
            Environment.GetEnvironmentVariable("CARGO_HOME")
                ?? Path.Combine(Environment.GetFolderPath(Environment.SpecialFolder.UserProfile), ".cargo"),
            "bin"));

        /// <summary>Changes with the library's file. Empty if there is none.</summary>
        string Stamp
        {
            get
            {
                var file = new FileInfo(Library);
                return file.Exists ? $"{file.Length} {file.LastWriteTimeUtc.Ticks} {Library}" : "";
            }
        }

        /// <summary>Loads the library, off the main thread.</summary>
        public void Check() => Check(Platform, NativeLibrary.Problem);

        public void Check(Platform platform, Func<Error> load) => (Platform, check) = (platform, Task.Run(load));

        public void Build() => Repair(Cargo, "xtask package --in-place", Sources);

        public void Unquarantine() => Repair(
            Platform.Current.FindProgram("xattr", "/usr/bin") ?? "xattr",
            $"-d com.apple.quarantine {DiskPath.Name(Library)}",
            Path.GetDirectoryName(Library));

        public void Tick()
        {
            if (check?.IsCompleted == true)
            {
                (Problem, check) = (check.Result, null);
                NoteLibrary(isLoaded: Problem?.Code != Error.LibraryMissing);
                session.NotifyChanged();
            }
            if (!hasNotedLibrary && !session.Jobs.IsUnused) NoteLibrary(isLoaded: Problem == null);
            if (!IsRepairing || DateTime.UtcNow < nextRepairCheck) return;
            nextRepairCheck = DateTime.UtcNow + RepairCheck;
            if (ChildProcess.IsRunning(repair)) return;

            (repair, RepairFailed) = (0, true);
            // Mono remembers a library that did not load until the domain ends.
            if (File.Exists(Library)) session.Host.ReloadPackage();
            session.NotifyChanged();
        }

        public void Save(BinaryWriter writer)
        {
            writer.Write(repair);
            writer.Write(RepairFailed);
        }

        public void Restore(BinaryReader reader) => (repair, RepairFailed) = (reader.ReadInt32(), reader.ReadBoolean());

        // The ABI's version stays the same through most updates, so it cannot tell of them.
        void NoteLibrary(bool isLoaded)
        {
            hasNotedLibrary = true;
            if (isLoaded && session.Host.LoadedLibrary == "") session.Host.LoadedLibrary = Stamp;
            NeedsRestart = session.Host.LoadedLibrary != "" && session.Host.LoadedLibrary != Stamp;
        }

        void Repair(string program, string arguments, string folder)
        {
            try
            {
                (repair, RepairFailed) = (ChildProcess.Start(program, arguments, folder, Log), false);
                session.NotifyChanged();
            }
            catch (Exception cause) when (cause is Win32Exception or IOException or UnauthorizedAccessException)
            {
                session.SetNotice(new Error(Error.Internal, $"Cannot run {program}: {cause.Message}", null));
            }
        }
    }
}
