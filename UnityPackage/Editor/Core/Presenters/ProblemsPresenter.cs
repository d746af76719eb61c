using System;
using System.Collections.Generic;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>An explanation's problems, beside the source of the selected one.</summary>
    internal sealed class ProblemsPresenter
    {
        readonly Session session;
        readonly TestsState state;
        Explanation explanation;
        int revision;
        Job sourceJob;
        Job previewJob;
        SourceView source;

        public ProblemsPresenter(Session session, TestsState state) => (this.session, this.state) = (session, state);

        public event Action Changed;

        public Problem[] Problems { get; private set; } = Array.Empty<Problem>();

        /// <summary>-1 if there are no problems.</summary>
        public int SelectedIndex { get; private set; } = -1;

        public Problem Selected => SelectedIndex < 0 ? null : Problems[SelectedIndex];

        /// <summary>The selected problem's place, or the lead that the user has followed. May be null.</summary>
        public Evidence Place { get; private set; }

        /// <summary>On disk, or null.</summary>
        public string FullPath => Place == null ? null : DiskPath.Of(Root, Place.Path);

        /// <summary>With no source to show, one empty line for the card to hang from.</summary>
        public SourceLine[] Lines => source?.Lines.Length > 0 ? source.Lines : SourcePane.NoText;

        public int FirstLine => source?.FirstLine ?? Place?.Line ?? 1;
        public int CardLine => Math.Clamp(Place?.Line ?? 1, FirstLine, FirstLine + Lines.Length - 1);

        public Placeholder Banner =>
            sourceJob?.Error == null ? null : new Placeholder("No source", sourceJob.Error.ToString());

        /// <summary>The model's fix as a diff. Null until loaded.</summary>
        public Preview Preview => previewJob?.Response?.Preview;

        public Error PreviewError => previewJob?.Error;

        public IEnumerable<Command> SourceCommands
        {
            get
            {
                if (source == null) yield break;
                if (DiskPath.IsScript(Place.Path))
                {
                    yield return Run("Run this script's tests", () => TestPlan.RelatedTo(new[] { FullPath }));
                }
                yield return new Command("Open in IDE", OpenInIde);
            }
        }

        /// <summary>What can be done about the selected problem.</summary>
        public IEnumerable<Command> CardCommands
        {
            get
            {
                if (Selected.Advice?.Fix is Fix fix)
                {
                    var canApply = Preview != null && !session.Edits.IsBusy && !session.Tests.IsRunning;
                    yield return new Command("Apply fix", () => session.Edits.Apply(Root, fix.Title, fix.Edits), canApply);
                }
                if (session.Explanations.ShowsCompileErrors)
                {
                    var log = session.Explanations.Shown.Sources.Text;
                    yield return session.Fix.StartCommand(() => FixTarget.CompileErrors(log));
                }
                var plan = TestPlan.FailedIn(session.Explanations.LastReports, new HashSet<string>(Selected.Tests).Contains);
                if (plan.Batches.Length > 0)
                {
                    yield return session.Fix.StartCommand(() => FixTarget.Test(Selected.Tests[0], Selected.Failure));
                    yield return Run(Selected.TestCount == 1 ? "Run this test" : "Run these tests", () => plan);
                }
                yield return new Command("Copy", () => session.Host.Copy(AsText()));
            }
        }

        string Root => session.Host.ProjectRoot;

        /// <summary>Also call it when anything else in the session has changed.</summary>
        public void Show(Explanation shown)
        {
            var (before, now) = (revision, session.Explanations.Changes.Revision);
            revision = now;
            if (shown != explanation)
            {
                (explanation, Problems) = (shown, Problem.AllIn(shown));
                var kept = Array.FindIndex(Problems, problem => problem.Key == state.SelectedProblem);
                Load(Problems.Length == 0 ? -1 : Math.Max(kept, 0), isFresh: true);
            }
            else if (before != now)
            {
                LoadSource();
                LoadPreview();
            }
            Changed?.Invoke();
        }

        public void Select(int index)
        {
            if (index >= 0 && index != SelectedIndex) Load(index, isFresh: false);
            Changed?.Invoke();
        }

        public void Follow(Evidence lead)
        {
            GoTo(lead, isFresh: false);
            Changed?.Invoke();
        }

        public void OpenInIde()
        {
            if (source != null) session.Host.OpenInIde(FullPath, Place.Line);
        }

        public List<CodeRun> Runs(int line) => CodeRun.Split(
            Lines[line - FirstLine],
            line,
            Selected.Findings.Where(it => it.Path == Place?.Path && !session.Explanations.IsOutdated));

        Command Run(string title, Func<TestPlan> plan) =>
            new Command(title, () => session.Tests.Start(plan()), session.Tests.CanStart);

        string AsText()
        {
            var it = Selected;
            var place = it.Place == null ? null : $"{it.Place.Path}:{it.Place.Line}";
            var parts = new[] { it.Title, place, it.Message, it.Explanation, it.Advice?.RootCause, it.Advice?.Suggestion };
            return string.Join("\n", parts.Concat(it.TestLines).Where(part => !string.IsNullOrEmpty(part)));
        }

        void Load(int index, bool isFresh)
        {
            SelectedIndex = index;
            state.SelectedProblem = Selected?.Key ?? "";
            GoTo(Selected?.Place, isFresh);
            LoadPreview();
        }

        void GoTo(Evidence place, bool isFresh)
        {
            var isSameFile = place?.Path == Place?.Path;
            Place = place;
            if (!isSameFile) source = null;
            if (isFresh || !isSameFile) LoadSource();
        }

        void LoadSource()
        {
            sourceJob?.Release();
            var request = Place == null ? null : Request.Source(Root, Place.Path, staged: false, Place.Line);
            sourceJob = request == null ? null : session.Jobs.Ask(request, job =>
            {
                source = job.Response?.Source;
                Changed?.Invoke();
            });
        }

        void LoadPreview()
        {
            previewJob?.Release();
            var fix = Selected?.Advice?.Fix;
            previewJob = fix == null
                ? null
                : session.Jobs.Ask(Request.PreviewEdits(Root, fix.Edits), _ => Changed?.Invoke());
        }
    }
}
