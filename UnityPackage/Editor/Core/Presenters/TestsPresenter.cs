using System;
using System.Collections.Generic;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>The words and commands of the Tests tab, around its problems.</summary>
    internal sealed class TestsPresenter
    {
        static readonly string[] ModeTitles = { "EditMode", "PlayMode", "Both modes" };

        static readonly RunMode[][] ModeSets =
        {
            new[] { RunMode.EditMode },
            new[] { RunMode.PlayMode },
            new[] { RunMode.EditMode, RunMode.PlayMode },
        };

        readonly Session session;
        readonly TestsState state;

        public TestsPresenter(Session session, TestsState state) => (this.session, this.state) = (session, state);

        public Explanation Explanation => ExplanationJob?.Explanation;
        public Choice Modes => new Choice("modes", "", ModeTitles, state.Modes, option => state.Modes = option);
        public bool ShowsProgress => Runs.Progress != null && !session.Explanations.ShowsPasted;
        public float Fraction => Runs.Progress?.Fraction ?? 0;
        public string ProgressText => Runs.Progress?.ToString() ?? "";

        public IEnumerable<Command> Commands
        {
            get
            {
                var filter = state.Filter.Trim();
                var failed = TestPlan.FailedIn(session.Explanations.LastReports, _ => true);
                yield return RunAll;
                yield return Run("Run filtered", () => TestPlan.Matching(ModeSets[state.Modes], filter), filter != "");
                yield return Run("Run failed", () => failed, failed.Batches.Length > 0);
                yield return new Command("Run related", RunRelated, Runs.CanStart);
                yield return Paste;
            }
        }

        public IEnumerable<Placeholder> Banners => Placeholder != null
            ? new[] { NoFramework }.Where(banner => banner != null)
            : new[] { NoFramework, Caveat, ExplanationJob.ModelBanner }.Where(banner => banner != null);

        /// <summary>What to show in place of the explanation, or null to show it.</summary>
        public Placeholder Placeholder
        {
            get
            {
                if (Runs.IsRunning && !session.Explanations.ShowsPasted)
                {
                    var stop = new Command(Runs.IsOwn ? "Stop" : "Stop waiting", Runs.Stop);
                    return new Placeholder($"Running {Runs.Subject}", Activity, stop);
                }
                if (Runs.Interruption != null && !session.Explanations.ShowsPasted) return Interrupted;
                if (ExplanationJob == null)
                {
                    const string detail = "Run tests here or in Unity's Test Runner, and each failure is explained on "
                        + "the line at fault. So are compile errors, and an exception that you copy from the Console.";
                    return new Placeholder("No run yet", detail, RunAll, Paste);
                }
                var subject = ExplanationJob.Sources.Subject;
                if (ExplanationJob.Error != null)
                {
                    var commands = new[] { new Command("Try again", ExplanationJob.Retry), Close }.Where(it => it != null);
                    return new Placeholder($"Could not explain {subject}", ExplanationJob.Error.ToString(), commands.ToArray());
                }
                if (Explanation == null) return new Placeholder($"Explaining {subject}", "It takes a moment.");
                if (!session.Explanations.ShowsPasted || Explanation.HasProblems) return null;
                const string hint = "Select an exception or a compile error in the Console, copy it and paste again.";
                return new Placeholder("Nothing to explain in the pasted text", hint, Close);
            }
        }

        /// <summary>What to show in place of the list, or null if there are problems.</summary>
        public Placeholder NoProblems => Explanation.HasProblems ? null : Explanation.Outcome switch
        {
            Outcomes.Ok => new Placeholder("No failures", Explanation.Summary),
            Outcomes.NoTests => new Placeholder(
                "No tests ran", "Check the mode and the filter. Tests need an assembly that references NUnit."),
            _ => new Placeholder(Explanation.Summary, "See the notes below, Unity's Test Runner and the Console."),
        };

        /// <summary>Its words, and the review's verdict whose colour it takes.</summary>
        public (string Text, string Colour) Verdict => Explanation.Outcome switch
        {
            Outcomes.Ok when ExplanationJob.Sources.IsPartial => ("INCOMPLETE", Verdicts.Comment),
            Outcomes.Ok => ("PASSED", IsOutdated ? Verdicts.Comment : Verdicts.Approve),
            Outcomes.TestsFailed => ("FAILED", Verdicts.RequestChanges),
            Outcomes.CompileErrors => ("COMPILE ERRORS", Verdicts.RequestChanges),
            Outcomes.NoTests => ("NO TESTS", Verdicts.Comment),
            _ => Explanation.HasProblems ? ("ERROR", Verdicts.RequestChanges) : ("NO VERDICT", Verdicts.Comment),
        };

        public string Extent => Wording.Capitalized(ExplanationJob.Sources.Subject)
            + (Explanation.Model.Name == null ? "" : $", with {Explanation.Model.Name}");

        public IEnumerable<Command> VerdictCommands => new[] { ExplanationJob.OfferModel, Close }.Where(it => it != null);

        public string[] NoteLines => Explanation.Damage
            .Concat(Explanation.NotRead.Select(input => input.ToString()))
            .Concat(Explanation.Notes)
            .Concat(ExplanationJob.Sources.Notes)
            .ToArray();

        public string[] TraceLines => Explanation.Trace.Select(step => step.ToString())
            .Concat(Explanation.Model.Name == null ? Array.Empty<string>() : new[] { Explanation.Model.ToString() })
            .ToArray();

        TestRuns Runs => session.Tests;
        ExplanationJob ExplanationJob => session.Explanations.Shown;
        bool IsOutdated => session.Explanations.IsOutdated;
        Command RunAll => Run("Run all", () => TestPlan.All(ModeSets[state.Modes]));
        Command RunAgain => Runs.IsOwn ? Run("Run again", () => Runs.Plan) : RunAll;
        Command Paste => new Command("Paste exception", () => session.Explanations.Paste(session.Host.Clipboard));
        Command Close => session.Explanations.ShowsPasted ? new Command("Close", session.Explanations.ClosePasted) : null;

        string Activity => Runs.Obstacle switch
        {
            Obstacle.Compiling => "Waiting for the scripts to compile.",
            Obstacle.AnotherRun => "Waiting for Unity to finish another run.",
            Obstacle.Playing => "Waiting for Play mode to end.",
            _ when Runs.IsLookingUp => "Following the calls from each test.",
            _ when Runs.Progress == null => "Waiting for Unity to begin.",
            _ => $"{Runs.Mode}: {Runs.Progress.CurrentTest}",
        };

        Placeholder NoFramework => session.Host.TestRunner != null
            ? null
            : new Placeholder(
                "No Test Framework",
                "Add it in Window > Package Manager to run tests. Compile errors and exceptions are explained without it.");

        Placeholder Interrupted
        {
            get
            {
                var back = new Command(ExplanationJob == null ? "Dismiss" : "Show the last results", Runs.DismissInterruption);
                return new Placeholder($"No result for {Runs.Subject}", Runs.Interruption.ToString(), RunAgain, back);
            }
        }

        Placeholder Caveat
        {
            get
            {
                if (ExplanationJob.Sources.IsPartial)
                {
                    return new Placeholder("Incomplete", "The run ended before its PlayMode tests did.", RunAgain);
                }
                if (!IsOutdated) return null;
                var commands = ExplanationJob.Sources.Reports.Length > 0 ? new[] { RunAgain } : Array.Empty<Command>();
                return new Placeholder("Scripts have changed since", "The results and their lines may be off.", commands);
            }
        }

        /// <summary>Called whenever the tab is drawn.</summary>
        public void ExplainShown() => ExplanationJob?.Begin();

        Command Run(string title, Func<TestPlan> plan, bool isEnabled = true) =>
            new Command(title, () => Runs.Start(plan()), isEnabled && Runs.CanStart);

        void RunRelated()
        {
            var scripts = session.Host.SelectedScripts;
            var none = new Error(Error.BadRequest, "No script is selected.", "Select one in the Project window.");
            session.SetNotice(scripts.Length == 0 ? none : null);
            if (scripts.Length > 0) Runs.Start(TestPlan.RelatedTo(scripts));
        }
    }
}
