using System;
using System.IO;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>The review of what is about to be committed, and what that is compared with.</summary>
    internal sealed class ChangeReviews
    {
        static readonly TimeSpan WatchInterval = TimeSpan.FromMilliseconds(250);

        readonly Session session;
        readonly WriteJob snapshot;
        Job lookup;
        DateTime[] watchedDates;
        DateTime nextWatch;
        bool wasInForeground = true;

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

        /// <summary>
        /// Whether the results may be those of an earlier change. Nothing tells of a file that is saved
        /// while Unity is in the background.
        /// </summary>
        public bool IsStale =>
            lookup?.IsRunning == true || !Reviews.IsCurrent || (Reviews.LastChange == Change.Changed && !wasInForeground);

        bool IsWatching => Versioning != null && session.Host.IsWindowOpen;
        DateTime[] WatchedDates => Array.ConvertAll(Versioning.Watched, File.GetLastWriteTimeUtc);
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
                if (Versioning != null) watchedDates = WatchedDates;
                if (Versioning?.HasGit == true) session.Hook.Load();
                if (CanCompare) Reviews.RefreshChange(Kind);
                session.NotifyChanged();
            });
            session.NotifyChanged();
        }

        /// <summary>For files that Unity has imported, moved or deleted.</summary>
        public void FilesChanged()
        {
            if (IsWatching) Refresh();
        }

        /// <summary>Staging imports nothing, and the tab may be in view without having the focus.</summary>
        public void Tick()
        {
            Reviews.Tick();
            if (lookup?.IsRunning != false) return;
            if (wasInForeground != session.Host.IsInForeground)
            {
                wasInForeground = !wasInForeground;
                if (wasInForeground) FilesChanged();
                else session.NotifyChanged();
            }
            else if (DateTime.UtcNow >= nextWatch)
            {
                nextWatch = DateTime.UtcNow + WatchInterval;
                if (IsWatching && !WatchedDates.SequenceEqual(watchedDates)) Refresh();
            }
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
