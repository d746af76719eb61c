using System.IO;

namespace Linesman.Core
{
    /// <summary>The review of what is about to be committed, and what that is compared with.</summary>
    internal sealed class ChangeReviews
    {
        readonly Session session;
        readonly WriteJob snapshot;
        Job lookup;

        public ChangeReviews(Session session)
        {
            this.session = session;
            Reviews = new ReviewHistory(session);
            snapshot = new WriteJob(session, _ => Refresh());
        }

        public ReviewHistory Reviews { get; }

        /// <summary>Null until it has been looked up.</summary>
        public Versioning Versioning { get; private set; }

        /// <summary>Why <see cref="Versioning"/> is unknown, or null.</summary>
        public Error Error { get; private set; }

        /// <summary>The user's choice, which counts only with git.</summary>
        public bool PrefersStaged { get; private set; } = true;

        public bool IsSavingSnapshot => snapshot.IsRunning;
        public bool CanCompare => Versioning != null && (Versioning.HasGit || Versioning.Snapshot != null);

        string Kind => PrefersStaged && Versioning.HasGit ? Change.Staged : Change.Changed;

        public void Start()
        {
            if (CanCompare) Reviews.StartChange(Kind);
            else Refresh();
        }

        /// <summary>Catches up with git and the disk, which change behind Unity's back.</summary>
        public void Refresh()
        {
            lookup?.Release();
            lookup = session.Jobs.Ask(Request.Versioning(session.Host.ProjectRoot), job =>
            {
                (Versioning, Error) = (job.Response?.Versioning, job.Error);
                if (Versioning?.HasGit == true) session.Hook.Load();
                if (CanCompare) Reviews.RefreshChange(Kind);
                session.NotifyChanged();
            });
        }

        public void Prefer(bool staged)
        {
            PrefersStaged = staged;
            Reviews.RefreshChange(Kind);
        }

        public void SaveSnapshot()
        {
            const string question = "What you have changed since the last snapshot will no longer count as changed.";
            if (Versioning.Snapshot != null && !session.Host.Confirm("Save a new snapshot", question, "Save")) return;
            snapshot.Run(Request.SaveSnapshot(session.Host.ProjectRoot));
        }

        public void Save(BinaryWriter writer)
        {
            Reviews.Save(writer);
            snapshot.Save(writer);
            writer.Write(PrefersStaged);
        }

        public void Restore(BinaryReader reader)
        {
            Reviews.Restore(reader);
            snapshot.Restore(reader);
            PrefersStaged = reader.ReadBoolean();
        }
    }
}
