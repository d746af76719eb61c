using System;
using System.Collections.Generic;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>The words and commands of a tab, around its findings.</summary>
    internal abstract class ResultsPresenter : IDetails
    {
        protected ResultsPresenter(Session session, ReviewHistory reviews) => (Session, Reviews) = (session, reviews);

        public ReviewHistory Reviews { get; }
        public Results Results => Reviews.Merged.Shown;

        /// <summary>What was asked for, such as "Enemy.cs".</summary>
        public abstract string Subject { get; }

        /// <summary>The toolbar's button.</summary>
        public abstract Command Main { get; }

        /// <summary>The menu beside it.</summary>
        public abstract IEnumerable<Command> Commands { get; }

        /// <summary>What can be chosen before the commands, or null.</summary>
        public virtual Choice Scope => null;

        /// <summary>What the user should know whatever the results are.</summary>
        public IEnumerable<Placeholder> Banners =>
            Warnings.Append(Reviews.Model.Banner).Where(banner => banner != null);

        public bool IsReviewing => Reviews.Pending?.IsQuiet == false;

        /// <summary>How far the pending review's current step has come, from 0 to 1.</summary>
        public float Fraction => Progress?.Total > 0 ? (float)Progress.Done / Progress.Total : 0;

        public string ProgressText => Progress?.ToString() ?? "Starting";

        /// <summary>What to show in place of the results, or null to show them.</summary>
        public virtual Placeholder Placeholder
        {
            get
            {
                if (IsReviewing)
                {
                    const string detail = "You can keep working. The review goes on while scripts recompile.";
                    return new Placeholder($"Reviewing {Subject}", detail, new Command("Cancel", Reviews.Cancel));
                }
                if (Reviews.Interruption != null) return Interrupted(Reviews.Interruption);
                if (Reviews.IsRestoring)
                {
                    return new Placeholder("Loading the results", "They will be back in a moment.");
                }
                return Results == null || Results.Change?.Files.Length == 0 ? Empty : null;
            }
        }

        /// <summary>The verdict, or null when there is none to trust.</summary>
        public string Verdict => Results.IsEmpty || IsStale ? null : Results.Judgement?.Verdict;

        public string VerdictText => IsStale
            ? "CHECKING"
            : Verdict?.Replace('_', ' ').ToUpperInvariant() ?? (Results.IsEmpty ? "NOTHING REVIEWED" : "NO VERDICT");

        public string TallyText =>
            Results.Tally + (Results.AcceptedCount > 0 ? $", {Results.AcceptedCount} accepted" : "");

        public string Extent =>
            $"{Subject}: {Results.Extent}, {(Reviews.IsUpdating ? "updating" : Wording.Duration(Results.Ms))}"
            + (Results.Model == null ? "" : $", with {Results.Model.Name}");

        /// <summary>Why the gate fails.</summary>
        public GateNote[] Failures => Results.Judgement?.Gate.Failures ?? Array.Empty<GateNote>();

        /// <summary>Null unless files have been saved since they were reviewed.</summary>
        public Command UpdateOutdated => Results.OutdatedPaths.Length == 0 || Reviews.IsUpdating
            ? null
            : new Command(
                $"Review {Wording.Files(Results.OutdatedPaths, "changed ")}",
                () => Reviews.Update(Results.OutdatedPaths));

        public string Caveats
        {
            get
            {
                var skipped = Results.Skipped.Length;
                var warnings = GateWarnings.Count(note => note.Rule != GateNote.NotReviewed);
                return (skipped > 0 ? $"{skipped} not reviewed" : "")
                    + (skipped > 0 && warnings > 0 ? ", " : "")
                    + (warnings > 0 ? Wording.Count(warnings, "warning") : "");
            }
        }

        public bool LeadsWithDetails => Results.Files.Length == 0
            && (Caveats != "" || Failures.Length > 0 || (Results.IsEmpty && Results.Notes.Length > 0));

        public IEnumerable<TextLine> Details => TextLine.Section("Why the gate fails", Failures)
            .Concat(TextLine.Section("The gate's warnings", GateWarnings))
            .Concat(TextLine.Section($"Not reviewed ({Results.Skipped.Length})", Results.Skipped))
            .Concat(TextLine.Section($"Notes ({Results.Notes.Length})", Results.Notes))
            .Concat(TextLine.Section($"Changed files ({Results.ChangedFiles.Length})", Results.ChangedFiles))
            .Concat(TextLine.Section("How this review was made", Results.Trace.Append<object>(Results.Model)));

        protected Session Session { get; }

        /// <summary>The tab's own banners. Any of them may be null.</summary>
        protected virtual IEnumerable<Placeholder> Warnings => Enumerable.Empty<Placeholder>();

        /// <summary>Whether the results may be those of something other than what is there now.</summary>
        protected virtual bool IsStale => false;

        protected abstract Command ReviewAgain { get; }

        /// <summary>What to show before there is anything to review.</summary>
        protected abstract Placeholder Empty { get; }

        protected Command AcceptExisting => new Command(
            Session.Baseline.IsBusy ? "Accepting findings" : "Accept existing findings",
            Session.Baseline.AcceptExisting,
            !Session.Baseline.IsBusy);

        GateNote[] GateWarnings => Results.Judgement?.Gate.Warnings ?? Array.Empty<GateNote>();
        JobProgress Progress => Reviews.Pending?.Job.Progress;

        /// <summary>Called when the tab comes into view, since files change behind Unity's back.</summary>
        public abstract void Refresh();

        protected Placeholder Interrupted(Error error)
        {
            var commands = new List<Command> { ReviewAgain };
            if (Results != null) commands.Add(new Command("Show the last results", Reviews.DismissInterruption));
            if (error.Code == Error.Cancelled)
            {
                const string detail = "Run it again, or pick less to review.";
                return new Placeholder("Review cancelled", detail, commands.ToArray());
            }
            if (error.Code != Error.LibraryMissing && error.Code != Error.LibraryOutdated)
            {
                commands.Add(new Command("Open log", Session.OpenLog));
            }
            return new Placeholder($"Could not review {Subject}", error.ToString(), commands.ToArray());
        }
    }
}
