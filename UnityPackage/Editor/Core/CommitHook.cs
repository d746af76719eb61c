using System.IO;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>Git's pre-commit hook, which runs a copy of the command line that the package carries.</summary>
    internal sealed class CommitHook
    {
        readonly Session session;
        readonly WriteJob write;
        Job read;

        public CommitHook(Session session)
        {
            this.session = session;
            write = new WriteJob(session, response => Written(response.Hook));
        }

        /// <summary>Null until loaded, and when git cannot tell.</summary>
        public HookStatus Status { get; private set; }

        /// <summary>What came of the last install or removal. Empty once dismissed.</summary>
        public string Notes { get; private set; } = "";

        public bool IsBusy => write.IsRunning;

        public void Load()
        {
            if (IsBusy) return;
            read?.Release();
            read = session.Jobs.Ask(Request.Hook(session.Host.ProjectRoot, RequestAction.Status()), job =>
            {
                Status = job.Response?.Hook;
                session.NotifyChanged();
            });
        }

        public void Install() =>
            Run(RequestAction.Install(DiskPath.Of(session.Host.PackageRoot, Platform.Current.CliPath)));

        public void Uninstall() => Run(RequestAction.Uninstall());
        public void Save(BinaryWriter writer) => write.Save(writer);
        public void Restore(BinaryReader reader) => write.Restore(reader);

        public void DismissNotes()
        {
            Notes = "";
            session.NotifyChanged();
        }

        void Written(HookStatus status)
        {
            var outcome = status.IsInstalled ? $"{status.Path} now stops a commit that fails the gate." : "Removed.";
            (Status, Notes) = (status, string.Join(" ", status.Notes.Prepend(outcome)));
        }

        void Run(RequestAction action)
        {
            read?.Release();
            write.Run(Request.Hook(session.Host.ProjectRoot, action));
        }
    }
}
