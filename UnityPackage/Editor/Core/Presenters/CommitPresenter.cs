using System;
using System.Collections.Generic;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>The Commit tab: what a change introduces, and what stands between it and a commit.</summary>
    internal sealed class CommitPresenter : ResultsPresenter
    {
        static readonly string[] Scopes = { "Staged", "All changes" };

        public CommitPresenter(Session session) : base(session, session.Commit.Reviews)
        {
        }

        public override string Subject =>
            (IsStaged ? "staged changes" : "changes") + (IsShown ? $" since {Results.Change.Against}" : "");

        public override Choice Scope => HasGit
            ? new Choice("scope", "", Scopes, Commit.PrefersStaged ? 0 : 1, option => Commit.Prefer(option == 0))
            : null;

        public override Command Main => ReviewAgain;

        public override IEnumerable<Command> Commands
        {
            get
            {
                if (!Commit.CanCompare) yield break;
                yield return ReviewAgain;
                yield return AcceptExisting;
                if (!HasGit) yield return SaveSnapshot;
                else if (Session.Hook.Status != null) yield return ToggleHook;
            }
        }

        public override Placeholder Placeholder
        {
            get
            {
                if (Commit.Error != null) return Interrupted(Commit.Error);
                if (Commit.IsSavingSnapshot) return new Placeholder("Saving the snapshot", "You can keep working.");
                if (Commit.Versioning == null || Commit.CanCompare) return base.Placeholder;
                return new Placeholder(
                    "Nothing to compare with",
                    "This project is not in a git repository. Save a snapshot before you start on a change, "
                    + "and this tab reviews what you have changed since.",
                    SaveSnapshot);
            }
        }

        protected override IEnumerable<Placeholder> Warnings =>
            new[] { UnsavedScenes, Unstaged, UnstagedBaseline, HookNotes };

        protected override bool IsStale => Commit.IsStale;

        protected override Command ReviewAgain =>
            new Command("Review changes", Commit.Start, Commit.CanCompare || Commit.Error != null);

        protected override Placeholder Empty
        {
            get
            {
                if (Results == null) return new Placeholder("Looking for changes", "They will be here in a moment.");
                if (!IsStaged) return new Placeholder("No changes", $"Nothing differs from {Results.Change.Against}.");
                var all = new Command("Show all changes", () => Commit.Prefer(staged: false));
                return new Placeholder("Nothing is staged", "Stage files in your git client and come back.", all);
            }
        }

        ChangeReviews Commit => Session.Commit;
        bool HasGit => Commit.Versioning?.HasGit == true;
        bool IsStaged => Reviews.LastChange == Change.Staged;
        bool IsShown => Results != null && !IsReviewing && Reviews.Interruption == null;
        Command SaveSnapshot => new Command("Save snapshot", Commit.SaveSnapshot, !Commit.IsSavingSnapshot);

        Command ToggleHook => Session.Hook.Status.IsInstalled
            ? new Command("Remove commit hook", Session.Hook.Uninstall, !Session.Hook.IsBusy)
            : new Command("Install commit hook", Session.Hook.Install, !Session.Hook.IsBusy);

        Placeholder UnsavedScenes
        {
            get
            {
                var scenes = Session.Host.UnsavedScenes;
                if (scenes.Length == 0) return null;
                var detail = $"The review sees only what is saved, and so will the commit. Save {Wording.Few(scenes)}.";
                return new Placeholder("Unsaved scenes", detail);
            }
        }

        // A fix may be to a file outside the change, and then the core does not compare that file.
        Placeholder Unstaged
        {
            get
            {
                if (!IsShown || !IsStaged) return null;
                var differing = Results.Change.Files.Where(file => file.DiffersOnDisk).Select(file => file.Path);
                var paths = differing.Union(Session.Edits.PathsEditedFor(Results.Fingerprints)).ToArray();
                if (paths.Length == 0) return null;
                var names = Wording.Few(paths.Select(DiskPath.Name).ToArray());
                return new Placeholder("Stage again", $"The commit will lack the latest edits and fixes to {names}.");
            }
        }

        Placeholder UnstagedBaseline
        {
            get
            {
                if (!IsShown || !IsStaged) return null;
                var note = Array.Find(Results.Notes, it => it.StartsWith(Baseline.FileName, StringComparison.Ordinal));
                return note == null ? null : new Placeholder("Stage the baseline", note);
            }
        }

        Placeholder HookNotes => HasGit && Session.Hook.Notes.Length > 0
            ? new Placeholder("Commit hook", Session.Hook.Notes, new Command("Dismiss", Session.Hook.DismissNotes))
            : null;

        public override void Refresh() => Commit.Refresh();
    }
}
