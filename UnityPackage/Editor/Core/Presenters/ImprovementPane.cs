using System;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>The improved script: the fixes that the user has chosen in one file, as one diff.</summary>
    internal sealed class ImprovementPane
    {
        readonly Session session;
        readonly FindingsState state;
        readonly Action changed;
        FileReview file;
        Finding[] fixable = Array.Empty<Finding>();
        Job job;
        ImprovedScript improved;
        Listing diff;

        public ImprovementPane(Session session, FindingsState state, Action changed) =>
            (this.session, this.state, this.changed) = (session, state, changed);

        public bool IsOpen => fixable.Length > 0 && state.ImprovedFile == file.FullPath;

        /// <summary>Null unless the selected file has something to improve.</summary>
        public Command Open => fixable.Length == 0 ? null : new Command("Improved script", () => SetOpen(true))
        {
            Hint = "Shows the script's fixes as one diff",
        };

        public SourcePage Page => new SourcePage { Icon = Icons.Script, Title = $"{file.Path} (improved)", Listing = diff };

        public CardContent Card
        {
            get
            {
                var obstacle = session.Edits.WhyNotEditable(file);
                return new CardContent
                {
                    Key = file.FullPath,
                    Actions = new[]
                    {
                        new Command("Apply these fixes", Apply, diff != null && obstacle == null && !session.Edits.IsBusy),
                        new Command("Back to the findings", () => SetOpen(false)),
                    },
                    Obstacle = obstacle,
                    Title = "Improved script",
                    Message = Status,
                    Switches = fixable.Select(Switch),
                };
            }
        }

        Finding[] Chosen => Array.FindAll(fixable, finding => !state.LeftOutFixes.Contains(finding.Fingerprint));

        string Status
        {
            get
            {
                if (job == null) return "Choose at least one fix.";
                if (job.Response?.Preview == null) return job.Error?.ToString() ?? "Loading the diff.";
                var (included, chosen) = (improved.Fingerprints.Length, Chosen.Length);
                var overlap = included < chosen ? " The others overlap with them, or no longer apply." : "";
                return $"With {included} of the {chosen} chosen.{overlap}";
            }
        }

        /// <param name="findings">Those in the file that pass the filters.</param>
        public void Show(FileReview selected, Finding[] findings)
        {
            var withFix = Array.FindAll(findings, finding => selected.IsScript && finding.Fix != null);
            if (selected == file && withFix.SequenceEqual(fixable)) return;
            (file, fixable) = (selected, withFix);
            Load();
        }

        Command Switch(Finding finding)
        {
            var caution = finding.Fix.IsSafe ? "" : ", to check first";
            var title = Prose.Plain($"Line {finding.Line}, {finding.Title}: {finding.Fix.Title}{caution}");
            return Command.Switch(title, !state.LeftOutFixes.Contains(finding.Fingerprint), isChosen =>
            {
                state.LeftOutFixes.Remove(finding.Fingerprint);
                if (!isChosen) state.LeftOutFixes.Add(finding.Fingerprint);
                Load();
                changed();
            });
        }

        void SetOpen(bool isOpen)
        {
            state.ImprovedFile = isOpen ? file.FullPath : "";
            state.LeftOutFixes.Clear();
            Load();
            changed();
        }

        void Apply()
        {
            var included = Array.FindAll(fixable, finding => improved.Fingerprints.Contains(finding.Fingerprint));
            session.Edits.Apply(file, included, improved.Edits);
            SetOpen(false);
        }

        void Load()
        {
            job?.Release();
            diff = null;
            job = IsOpen && Chosen.Length > 0
                ? session.Jobs.Ask(new ImproveRequest(file.Root, file.Path, Chosen), Combined)
                : null;
        }

        void Combined(Job combined)
        {
            improved = combined.Response?.Improved;
            if (improved == null) changed();
            else job = session.Jobs.Ask(Request.PreviewEdits(file.Root, improved.Edits), Previewed);
        }

        void Previewed(Job previewed)
        {
            if (previewed.Response?.Preview.Files.FirstOrDefault()?.Lines is DiffLine[] lines)
            {
                var texts = Array.ConvertAll(lines, line => line.Text);
                diff = new Listing($"{file.FullPath} (improved)", texts, index => new CodeLine(lines[index]));
            }
            changed();
        }
    }
}
