using System;
using System.Collections.Generic;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>Whichever findings a tab gives it, with the source and card of those that are selected.</summary>
    internal sealed class FindingsPresenter : IPanesPresenter
    {
        const int MaxRulesOnCard = 12;

        readonly Session session;
        readonly FindingsState state;
        readonly FindingList list;
        readonly SourcePane source;
        readonly ImprovementPane improvement;
        Results results;

        public FindingsPresenter(Session session, ReviewHistory reviews, FindingsState state)
        {
            (this.session, this.state) = (session, state);
            Filters = new FindingFilters(state, Rebuild);
            list = new FindingList(state, file => session.Edits.WhyNotEditable(file) == null);
            source = new SourcePane(session, reviews, state, NotifyChanged, Select);
            improvement = new ImprovementPane(session, state, NotifyChanged);
        }

        public event Action Changed;

        public FindingFilters Filters { get; }
        public PanesState Panes => state.Panes;
        public int RowCount => list.Count;
        public int Revision { get; private set; }
        public bool AllowsMany => true;
        public int[] SelectedRows => list.SelectedRows;
        public SourcePage Source => improvement.IsOpen ? improvement.Page : source.Page(improvement.Open);
        public CardContent Card => improvement.IsOpen ? improvement.Card : list.IsOneFinding ? OneFinding : ManyFindings;
        public IEnumerable<Command> Menu => Commands.All;
        public Command View => Filters.View(GroupByRule);

        /// <summary>Where it is on disk. Null unless the source of one is shown.</summary>
        public string ScriptInView => source.File?.IsScript == true ? source.File.FullPath : null;

        /// <summary>For all the findings in the list. Null if none has a safe fix.</summary>
        public Command ApplySafeFixes => list.SafeFixCount == 0 ? null : new Command(
            FindingCommands.SafeFixesTitle(list.SafeFixCount), ApplyAllSafeFixes, !session.Edits.IsBusy)
        {
            Hint = "These leave the game's behaviour as it is. One Undo takes them all back.",
        };

        /// <summary>What to show in place of the rows, or null if there are any.</summary>
        public Placeholder Placeholder
        {
            get
            {
                if (results == null || list.Count > 0) return null;
                if (state.NewOnly && results.Files.Length > 0 && results.AcceptedCount == results.FindingCount)
                {
                    var detail = $"The team has accepted {Wording.Count(results.AcceptedCount, "finding")} here.";
                    return new Placeholder("No new findings", detail, Filters.ShowAccepted);
                }
                if (results.Files.Length > 0)
                {
                    return new Placeholder("No finding matches", "The filters hide all of them.", Filters.Clear);
                }
                if (results.IsEmpty)
                {
                    return new Placeholder("Nothing was reviewed", "Pick other files, or read the details.");
                }
                var gap = results.Skipped.Length > 0 ? " Some files were not reviewed: they are listed below." : "";
                return new Placeholder("No findings", $"The rules found nothing in {results.Extent}.{gap}");
            }
        }

        FindingCommands Commands => new FindingCommands(session, list.Selection, source.IsOutdated ? source.File : null);

        CardContent OneFinding
        {
            get
            {
                var (finding, commands) = (list.Current.Finding, Commands);
                var facts = new[] { finding.Severity, finding.Category, finding.Rule, finding.Standing };
                return new CardContent
                {
                    Key = finding.Fingerprint,
                    Actions = commands.OnCard,
                    Obstacle = commands.Obstacle,
                    Icon = Icons.OfSeverity(finding.Severity),
                    Title = Prose.Plain(finding.Title),
                    Facts = string.Join(" \u00B7 ", facts.Where(fact => fact != "")),
                    Message = finding.Message,
                    Suggestion = finding.Suggestion,
                    Links = finding.Evidence.Select(place => CardContent.Link(place, source.Follow)),
                    Fix = source.Preview,
                    Background = BackgroundOf(finding),
                };
            }
        }

        CardContent ManyFindings
        {
            get
            {
                var (items, commands) = (list.Selection, Commands);
                var files = items.Select(item => item.File).Distinct().ToArray();
                var rules = items.GroupBy(item => item.Finding.Title).OrderByDescending(rule => rule.Count()).ToArray();
                var lines = rules.Take(MaxRulesOnCard).Select(rule => $"{rule.Count()} \u00D7 {rule.Key}");
                if (rules.Length > MaxRulesOnCard) lines = lines.Append($"and {rules.Length - MaxRulesOnCard} more kinds");
                var tally = new Tally(items.Select(item => item.Finding));
                return new CardContent
                {
                    Actions = commands.OnCard,
                    Obstacle = commands.Obstacle,
                    Icon = Icons.OfSeverity(tally.Worst),
                    Title = $"{Wording.Count(items.Length, "finding")} in "
                        + (files.Length == 1 ? files[0].Name : Wording.Count(files.Length, "file")),
                    Facts = tally.ToString(),
                    Message = string.Join("\n", lines),
                    Background = rules.Length == 1 ? BackgroundOf(items[0].Finding) : ("", ""),
                };
            }
        }

        /// <summary>Also call it when anything else in the session has changed.</summary>
        public void Show(Results newResults)
        {
            if (newResults == results)
            {
                NotifyChanged();
                return;
            }
            results = newResults;
            session.Rules.Load();
            Rebuild();
        }

        /// <summary>Goes to the first finding that breaks a rule of the gate. False if none does.</summary>
        public bool Select(GateNote failure)
        {
            var culprits = new HashSet<string>(failure.Findings);
            bool IsCulprit(Finding finding) => culprits.Contains(finding.Fingerprint);
            var file = Array.Find(results.Files, each => each.Findings.Any(IsCulprit));
            if (file == null) return false;
            state.ClearFilters();
            Select(file, file.Findings.First(IsCulprit));
            return true;
        }

        public ListRow Row(int index) => list.Row(index);

        public void Select(int[] rows)
        {
            if (rows.Length > 0) list.Select(rows);
            ShowSelection();
        }

        public void SetFolded(int row, bool isFolded)
        {
            list.SetFolded(row, isFolded);
            Rebuild();
        }

        public void Activate()
        {
            if (list.IsOneFinding) Commands.GoTo.Run();
            else if (Row(SelectedRows[0]).IsFolded is bool isFolded) SetFolded(SelectedRows[0], !isFolded);
        }

        public void Copy() => Commands.Copy.Run();

        (string, string) BackgroundOf(Finding finding) => finding.IsModels
            ? ("From the model", "A model wrote this. Linesman has checked that the code it quotes is there, "
                + "but it can still be wrong.")
            : ("Why it matters", session.Rules.Find(finding.Rule)?.Explanation ?? "");

        void ApplyAllSafeFixes() =>
            session.Edits.ApplyFixes(list.All.Where(item => FindingCommands.HasSafeFix(item.Finding)));

        void GroupByRule(bool isOn)
        {
            state.GroupsByRule = isOn;
            if (list.Count > 0) list.Select(list.Current.File, list.Current.Finding);
            Rebuild();
        }

        void Select(FileReview file, Finding finding)
        {
            list.Select(file, finding);
            Rebuild();
        }

        void Rebuild()
        {
            list.Rebuild(results?.Files ?? Array.Empty<FileReview>());
            Revision++;
            ShowSelection();
        }

        void ShowSelection()
        {
            var current = list.Count == 0 ? default : list.Current;
            var admitted = current.File == null ? Array.Empty<Finding>() : state.Admitted(current.File);
            source.Show(current, admitted);
            improvement.Show(current.File, admitted);
            NotifyChanged();
        }

        void NotifyChanged() => Changed?.Invoke();
    }
}
