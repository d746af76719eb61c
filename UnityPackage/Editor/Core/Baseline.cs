using System.IO;

namespace Linesman.Core
{
    /// <summary>The findings that the team has accepted, in a file that only the core reads and writes.</summary>
    internal sealed class Baseline
    {
        public const string FileName = "linesman.baseline";

        readonly Session session;
        readonly WriteJob write;

        public Baseline(Session session)
        {
            this.session = session;
            write = new WriteJob(session, _ => session.Reconsider(afterExclusion: false));
        }

        public bool IsBusy => write.IsRunning;

        public void AcceptExisting()
        {
            const string question = "Linesman reviews the whole project as it is on disk, and writes all that it "
                + "finds to " + FileName + ". From then on only new findings count. Commit that file.";
            if (!session.Host.Confirm("Accept existing findings", question, "Accept")) return;
            session.Host.CheckOut(new[] { DiskPath.Of(session.Host.ProjectRoot, FileName) });
            write.Run(Request.Baseline(session.Host.ProjectRoot, RequestAction.Record()));
        }

        public void Save(BinaryWriter writer) => write.Save(writer);
        public void Restore(BinaryReader reader) => write.Restore(reader);
    }
}
