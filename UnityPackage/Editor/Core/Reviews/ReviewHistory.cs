using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

namespace Linesman.Core
{
    /// <summary>
    /// The reviews that still speak for some file, running or finished. Each keeps its native job, so
    /// after a domain reload their reports are read and merged again.
    /// </summary>
    internal sealed class ReviewHistory
    {
        readonly Session session;
        readonly List<Review> reviews = new List<Review>();
        Task<MergedReviews> merging;
        Job judging;
        Review lastBegun;

        public ReviewHistory(Session session)
        {
            this.session = session;
            Merged = new MergedReviews(Array.Empty<Review>(), null, Root);
            Model = new ModelPass(session, Refresh);
        }

        public MergedReviews Merged { get; private set; }

        public ModelPass Model { get; }

        /// <summary>What the user last asked to have reviewed. Empty before the first time.</summary>
        public string[] LastPaths { get; private set; } = Array.Empty<string>();

        /// <summary>The kind of change that was last reviewed, or empty.</summary>
        public string LastChange { get; private set; } = "";

        /// <summary>The review that the user is waiting for, or null.</summary>
        public Review Pending => reviews.Find(review => !review.IsUpdate && !review.IsMerged);

        /// <summary>Why the last review gave no results, or null.</summary>
        public Error Interruption { get; private set; }

        /// <summary>False while the last review that was begun has given no results.</summary>
        public bool IsCurrent => lastBegun?.IsMerged != false;

        public bool IsUpdating => reviews.Exists(review => (review.IsUpdate || review.IsQuiet) && !review.IsMerged);
        public bool IsRestoring => Merged.Shown == null && reviews.Exists(review => review.IsMerged);
        public bool IsMerging => merging != null;

        string Root => session.Host.ProjectRoot;

        public void StartProject() => Start(new[] { Root });

        /// <summary>Reviews the project unasked, and so without a model.</summary>
        public void RefreshProject() => Begin(new Review(new[] { Root }, isUpdate: false, namesScripts: true));

        /// <summary>Reviews files and folders, in place of any review that is still running.</summary>
        public void Start(string[] paths) => BeginAsked(new Review(paths, isUpdate: false, namesScripts: true));

        public void StartChange(string kind) => BeginAsked(OfChange(kind));

        /// <summary>Reviews a change unasked, keeping the results in view if they are of the same kind.</summary>
        public void RefreshChange(string kind)
        {
            var review = OfChange(kind);
            if (kind != LastChange) Model.Plan(null);
            review.IsQuiet = kind == LastChange && Interruption == null && Pending?.IsQuiet != false;
            Begin(review);
        }

        public void Repeat()
        {
            if (LastPaths.Length > 0) Start(LastPaths);
        }

        /// <summary>Reviews again whatever has findings, because the settings have changed.</summary>
        /// <param name="afterExclusion">Lets exclusions reach the scripts that were asked for by name.</param>
        public void Reconsider(bool afterExclusion)
        {
            if (LastChange != "")
            {
                RefreshChange(LastChange);
                return;
            }
            var repeated = new HashSet<string>(LastPaths, DiskPath.Comparer);
            Update(Merged.PathsWithFindings.Where(path => !DiskPath.IsAtOrInside(path, repeated)));
            if (LastPaths.Length > 0) Begin(new Review(LastPaths, isUpdate: false, namesScripts: !afterExclusion));
        }

        public void Cancel()
        {
            if (Pending != null) Interrupt(Pending, new Error(Error.Cancelled, "The review was cancelled.", null));
        }

        /// <summary>Goes back to the results from before a cancelled or failed review.</summary>
        public void DismissInterruption()
        {
            Interruption = null;
            var last = reviews.FindLast(review => !review.IsUpdate);
            (LastPaths, LastChange) = (last?.Paths ?? Array.Empty<string>(), last?.ChangeKind ?? "");
            session.NotifyChanged();
        }

        /// <summary>Reviews these files on the terms that they last had, and merges them into the results.</summary>
        public void Update(IEnumerable<string> paths)
        {
            // A change has no parts: what one file introduces may show in any other.
            if (LastChange != "")
            {
                RefreshChange(LastChange);
                return;
            }
            foreach (var group in paths.ToLookup(path => (WasNamed(path), FolderOf(path))))
            {
                var (isNamed, folder) = group.Key;
                Launch(new Review(group.ToArray(), isUpdate: true, isNamed), folder);
            }
            session.NotifyChanged();
        }

        /// <summary>Updates those of the files that have been reviewed before.</summary>
        public void UpdateKnown(IEnumerable<string> paths) =>
            Update(paths.Where(path => Merged.Find(path) != null || reviews.Exists(review => review.Covers(path))));

        /// <summary>Reviews the saved scripts that are the project's own, or were reviewed before.</summary>
        public void UpdateSaved(IEnumerable<string> scripts) => Update(scripts.Where(path =>
            Merged.Find(path) != null
            || (DiskPath.IsInside(path, Root) && !DiskPath.IsInside(path, Root + "/Library"))));

        /// <summary>Merges again, which also finds the files that have been changed or deleted.</summary>
        public void Refresh()
        {
            // Showing a review without one of its updates would bring back findings that were fixed.
            if (reviews.Exists(review => review.IsMerged && review.Report == null)) return;
            var finished = reviews.FindAll(review => review.Report != null);
            var (root, advised, dismissed) = (Root, Model.Result, session.Reactions.Dismissed);
            judging?.Release();
            merging = Task.Run(() =>
                new MergedReviews(finished, advised == null ? null : new Advice(advised, dismissed), root));
        }

        public void Tick()
        {
            if (merging == null || !merging.IsCompleted) return;
            var completed = merging;
            merging = null;
            if (completed.Exception != null)
            {
                var fault = Remedies.Fault(completed.Exception.GetBaseException().Message);
                Interrupt(reviews.FindLast(review => review.Report != null), fault);
                return;
            }
            var merged = completed.Result;
            if (merged.Repeats(Merged)) return;
            if (merged.Shown?.Judge == null) Publish(merged);
            else judging = session.Jobs.Ask(merged.Shown.Judge, job => Judged(merged, job));
        }

        public void Save(BinaryWriter writer)
        {
            writer.WriteEach(reviews, review => review.Write(writer));
            writer.WriteEach(LastPaths, writer.Write);
            writer.Write(LastChange);
            writer.WriteOptional(Interruption, writer.WriteError);
            Model.Save(writer);
        }

        public void Restore(BinaryReader reader)
        {
            reviews.AddRange(reader.ReadEach(() => Review.Read(reader, session.Jobs, Finished)));
            LastPaths = reader.ReadEach(reader.ReadString);
            LastChange = reader.ReadString();
            Interruption = reader.ReadOptional(reader.ReadError);
            Model.Restore(reader);
        }

        bool WasNamed(string script) => reviews.FindLast(review => review.Covers(script))?.Names(script) == true;

        // Asking for a folder overrules its exclusion, and must go on doing so for updates inside it.
        string FolderOf(string script)
        {
            var folder = reviews.Select(review => review.FolderOf(script)).LastOrDefault(found => found != null);
            return folder != null && DiskPath.IsInside(folder, Root) ? folder : Root;
        }

        Review OfChange(string kind) => new Review(new[] { Root }, isUpdate: false, namesScripts: true, kind);

        // Only a review that the user asks for may go on to the model.
        void BeginAsked(Review review)
        {
            Model.Plan(review);
            Begin(review);
        }

        void Begin(Review review)
        {
            if (Pending != null) Drop(Pending);
            (LastPaths, LastChange, Interruption) = (review.Paths, review.ChangeKind, null);
            Launch(lastBegun = review, Root);
            session.SetNotice(review.IsQuiet ? session.Notice : null);
        }

        void Launch(Review review, string directory)
        {
            review.Job = session.Jobs.Start(review.ToRequest(Root, directory, ModelUses.Off), Finished);
            reviews.Add(review);
        }

        void Finished(Job job)
        {
            if (job.Error == null) Refresh();
            else Interrupt(reviews.Find(review => review.Job == job), job.Error);
        }

        void Judged(MergedReviews merged, Job job)
        {
            merged.Shown.Judgement = job.Response?.Judgement;
            Publish(merged);
            if (job.Error != null) session.SetNotice(job.Error);
        }

        void Publish(MergedReviews merged)
        {
            Merged = merged;
            foreach (var review in Merged.Sources) review.IsMerged = true;
            foreach (var review in Merged.Spent) Forget(review);
            if (Pending == null) Model.StartIfPlanned();
            session.NotifyChanged();
        }

        void Interrupt(Review review, Error error)
        {
            if (!review.IsUpdate && !review.IsQuiet) Model.Plan(null);
            Drop(review);
            if (!review.IsUpdate) Interruption = error;
            session.SetNotice(review.IsUpdate ? error : session.Notice);
        }

        void Drop(Review review)
        {
            Forget(review);
            // A merge under way may hold the review, or be waiting for it.
            merging = null;
            judging?.Release();
            Refresh();
        }

        void Forget(Review review)
        {
            review.Job.Release();
            reviews.Remove(review);
        }
    }
}
