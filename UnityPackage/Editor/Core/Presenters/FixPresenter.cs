using System;
using System.Collections.Generic;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>The words and commands of the Fix tab.</summary>
    internal sealed class FixPresenter
    {
        readonly Session session;

        public FixPresenter(Session session) => this.session = session;

        public FixLoop Loop => session.Fix;
        public FixRun Run => Loop.Run;

        /// <summary>What the model is told of a patch that the user rejects.</summary>
        public string Reason { get; set; } = "";

        public bool AsksAboutPatch => Question?.Patch != null;

        public IEnumerable<Placeholder> Banners => new[] { Loop.Notice, Failure }.Where(banner => banner != null);

        /// <summary>What to show in place of the fix, or null to show it.</summary>
        public Placeholder Placeholder
        {
            get
            {
                if (Run != null) return null;
                if (Loop.IsWorking) return new Placeholder("Starting the fix", "You can keep working.", Cancel);
                if (Loop.IsReading) return new Placeholder("Loading the last fix", "It takes a moment.");
                return new Placeholder(
                    "No fix yet",
                    "Click Fix and verify on a finding, a failed test or a compile error. A model proposes patches, which "
                    + "are compiled and tested in a copy of the project. Your files change only when you apply one.");
            }
        }

        /// <summary>Its words, and the review's verdict whose colour it takes.</summary>
        public (string Text, string Colour) Verdict => Run.State switch
        {
            _ when Loop.IsWorking => (Loop.IsCancelling ? "CANCELLING" : "RUNNING", Verdicts.Comment),
            _ when IsApplied => ("APPLIED", Run.State == FixStates.Fixed ? Verdicts.Approve : Verdicts.Comment),
            FixStates.Fixed => ("VERIFIED", Verdicts.Approve),
            FixStates.GaveUp => ("GAVE UP", Verdicts.RequestChanges),
            var state => (state.Replace('_', ' ').ToUpperInvariant(), Verdicts.Comment),
        };

        /// <summary>The open question, or else what has come of the fix.</summary>
        public string Summary => Question?.Text ?? Run.Summary;

        public IEnumerable<Command> Commands
        {
            get
            {
                if (Loop.IsWorking) return new[] { Cancel };
                if (Question != null) return Answers(Question);
                if (Run.State == FixStates.Interrupted) return new[] { Decision("Resume", FixDecision.Resume), Stop };
                return Run.Edits.Length > 0 ? new[] { ApplyOrUndo, CopyDiff } : Array.Empty<Command>();
            }
        }

        /// <summary>The newest first, so that the patch in question is under the question.</summary>
        public IEnumerable<TimelineEntry> Timeline => Enumerable.Reverse(Run.Attempts)
            .Select(attempt => new TimelineEntry(Run, attempt))
            .Append(new TimelineEntry(Run.Preparation))
            .Where(entry => entry.Steps.Length > 0);

        /// <summary>The switches for the next fix.</summary>
        public Command Options => Command.Menu("For the next fix", new[]
        {
            Switch("Ask only about risky patches", Loop.AsksOnlyAboutRisks, isOn => Loop.AsksOnlyAboutRisks = isOn),
            Switch("Let patches change tests", Loop.AllowsTestEdits, isOn => Loop.AllowsTestEdits = isOn),
        });

        public string Usage => Run.Model.Name == null ? "" : Run.Model.ToString();

        FixQuestion Question => Loop.IsWorking ? null : Run?.Question;
        bool IsApplied => session.Edits.HasApplied(Run.Id);
        Command Cancel => new Command("Cancel", Loop.Cancel, !Loop.IsCancelling);
        Command Stop => new Command("End this fix", Loop.Stop);
        Command CopyDiff => new Command("Copy diff", () => session.Host.Copy(Run.Diff));

        // Undo takes the latest edit back first, so it is this fix's only if none has followed.
        Command ApplyOrUndo => IsApplied
            ? new Command("Undo this patch", () => session.Edits.UndoCommand.Run(), session.Edits.CanUndo(Run.Id))
            : new Command("Apply this patch", Apply, !session.Edits.IsBusy);

        Placeholder Failure
        {
            get
            {
                if (Loop.Error == null) return null;
                var settings = new Command("Preferences", session.Host.OpenPreferences);
                var commands = new[] { Loop.Retry, settings, new Command("Dismiss", Loop.DismissError) };
                return new Placeholder("Not done", Loop.Error.ToString(), commands.Where(it => it != null).ToArray());
            }
        }

        void Apply() => session.Edits.Apply(Run.Root, Run.Title, Run.Edits, Run.Id);

        Command Switch(string title, bool isOn, Action<bool> set) => Command.Switch(title, isOn, value =>
        {
            set(value);
            session.NotifyChanged();
        });

        Command Decision(string title, Func<FixDecision> decision) => new Command(title, () => Loop.Decide(decision()));

        Command[] Answers(FixQuestion question) => question.Patch == null
            ? new[] { Decision("Make the copy", () => FixDecision.Approve(question)), Stop }
            : new[]
            {
                Decision("Run this patch", () => FixDecision.Approve(question)),
                Decision("Reject", () => FixDecision.Reject(question, Reason.Trim() == "" ? null : Reason)),
                Stop,
            };
    }
}
