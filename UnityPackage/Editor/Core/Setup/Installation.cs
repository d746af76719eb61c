using System;
using System.ComponentModel;
using System.IO;
using System.Threading.Tasks;

namespace Linesman.Core
{
    /// <summary>Whether the package's library loads, and building one that is missing.</summary>
    internal sealed class Installation
    {
        public const string PackageName = "com.linesman.editor";

        static readonly TimeSpan BuildCheck = TimeSpan.FromMilliseconds(250);

        readonly Session session;
        Task<Error> check;
        int builder;
        DateTime nextBuildCheck;

        public Installation(Session session)
        {
            this.session = session;
            NativeLibrary.Locate(Library);
        }

        /// <summary>Why the library cannot be used, or null.</summary>
        public Error Problem { get; private set; }

        /// <summary>A build has ended, and the library still does not load.</summary>
        public bool BuildFailed { get; private set; }

        public bool IsBuilding => builder != 0;
        public bool IsBusy => check != null || IsBuilding;
        public string Log => DiskPath.Of(session.Host.ProjectRoot, "Library/Linesman/setup.log");

        /// <summary>Its copies go to Temp, which Unity empties.</summary>
        public LibraryFile Library =>
            new LibraryFile(session.Host.PackageRoot, DiskPath.Of(session.Host.ProjectRoot, "Temp/Linesman"));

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

        /// <summary>Loads the library, off the main thread.</summary>
        public void Check() => Check(NativeLibrary.Problem);

        public void Check(Func<Error> load) => check = Task.Run(load);

        public void Build()
        {
            try
            {
                (builder, BuildFailed) = (ChildProcess.Start(Cargo, "xtask package --in-place", Sources, Log), false);
                session.NotifyChanged();
            }
            catch (Exception cause) when (cause is Win32Exception or IOException or UnauthorizedAccessException)
            {
                session.SetNotice(new Error(Error.Internal, $"Cannot run {Cargo}: {cause.Message}", null));
            }
        }

        public void Tick()
        {
            if (check?.IsCompleted == true)
            {
                (Problem, check) = (check.Result, null);
                session.NotifyChanged();
            }
            if (!IsBuilding || DateTime.UtcNow < nextBuildCheck) return;
            nextBuildCheck = DateTime.UtcNow + BuildCheck;
            if (ChildProcess.IsRunning(builder)) return;

            (builder, BuildFailed) = (0, true);
            if (File.Exists(Library.Path)) Check();
            else session.NotifyChanged();
        }

        public void Save(BinaryWriter writer)
        {
            writer.Write(builder);
            writer.Write(BuildFailed);
        }

        public void Restore(BinaryReader reader) => (builder, BuildFailed) = (reader.ReadInt32(), reader.ReadBoolean());
    }
}
