using System.IO;

namespace Linesman.Core
{
    /// <summary>The findings that the team has accepted, in a file that only the core reads and writes.</summary>
    internal sealed class Baseline
    {
        public const string FileName = "linesman.baseline";

        readonly Session session;
        readonly WriteJob write;

        // The one file that the running write is about, or empty for all of them.
        string subject = "";

        public Baseline(Session session)
        {
            this.session = session;
            write = new WriteJob(session, _ => Written());
        }

        public bool IsBusy => write.IsRunning;

        public void AcceptExisting()
        {
            const string question = "Linesman reviews the whole project as it is on disk, and writes all that it "
                + "finds to " + FileName + ". From then on only new findings count. Commit that file.";
            if (!session.Host.Confirm("Accept existing findings", question, "Accept")) return;
            Run("", session.Host.ProjectRoot, RequestAction.Record());
        }

        public void SetAccepted(FileReview file, Finding finding, bool isAccepted) =>
            Run(file.FullPath, file.Root, isAccepted ? RequestAction.Accept(finding) : RequestAction.Revoke(finding));

        public void Save(BinaryWriter writer)
        {
            write.Save(writer);
            writer.Write(subject);
        }

        public void Restore(BinaryReader reader)
        {
            write.Restore(reader);
            subject = reader.ReadString();
        }

        void Run(string file, string root, RequestAction action)
        {
            if (IsBusy) return;
            subject = file;
            write.Run(Request.Baseline(root, action));
        }

        void Written()
        {
            if (subject == "") session.Reconsider(afterExclusion: false);
            else session.Update(new[] { subject });
        }
    }
}
