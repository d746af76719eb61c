using System;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>The source of the selected finding, or of the evidence that the user has followed from it.</summary>
    internal sealed class SourcePane
    {
        readonly Session session;
        readonly ReviewHistory reviews;
        readonly FindingsState state;
        readonly Action changed;
        readonly Action<FileReview, Finding> select;
        Finding selected;
        Finding[] admitted;
        Evidence visit;
        Job job;
        SourceView source;
        Listing listing;

        /// <param name="select">Called when the user clicks the line of a finding.</param>
        public SourcePane(
            Session session,
            ReviewHistory reviews,
            FindingsState state,
            Action changed,
            Action<FileReview, Finding> select)
        {
            (this.session, this.reviews, this.state) = (session, reviews, state);
            (this.changed, this.select) = (changed, select);
        }

        /// <summary>Null when nothing is selected.</summary>
        public FileReview File { get; private set; }

        /// <summary>Of the selected finding's fix. Null if it has none.</summary>
        public FixPreview Preview { get; private set; }

        /// <summary>Whether the findings were counted in another text than the one shown.</summary>
        public bool IsOutdated => ShowsReviewedFile
            && job.Response != null
            && File.ContentHash != null
            && source.ContentHash != File.ContentHash;

        string Path => visit?.Path ?? File.Path;
        string FullPath => File == null ? null : DiskPath.Of(File.Root, Path);
        bool ShowsReviewedFile => File != null && Path == File.Path;
        AssetObject Object => visit == null ? selected.Object : visit.Object;
        int WantedLine => visit?.Line ?? selected.Line;
        int LastLine => source.FirstLine + source.Lines.Length - 1;

        // Of a long asset, only the lines around the wanted one are loaded.
        bool HasWantedLine => source == null
            || (WantedLine >= source.FirstLine && (WantedLine <= LastLine || LastLine >= source.LineCount));

        Placeholder Banner => !IsOutdated || reviews.IsUpdating ? null : new Placeholder(
            "Changed since the review",
            "Findings may be on the wrong lines.",
            new Command(
                File.IsScript ? "Review this script" : "Review this asset",
                () => reviews.Update(new[] { File.FullPath })));

        /// <summary>Goes to a line of a script in the IDE, and to an object or an asset in Unity.</summary>
        public static Command GoTo(Session session, string fullPath, int line, AssetObject place)
        {
            if (place != null) return new Command("Select object", () => session.Host.Reveal(fullPath, place));
            return IsShownInUnity(session, fullPath)
                ? new Command("Select asset", () => session.Host.Reveal(fullPath, null))
                : new Command("Open in IDE", () => session.Host.OpenInIde(fullPath, line));
        }

        /// <param name="improve">Opens the improved script. May be null.</param>
        public SourcePage Page(Command improve)
        {
            var showsObject = Object != null && !state.ShowsAssetText;
            var commands = new[]
            {
                visit == null ? improve : new Command("Back to the finding", () => Follow(null)),
                Object == null ? null : new Command(showsObject ? "Show text" : "Show object", SwitchAssetText),
                visit == null ? null : GoTo(session, FullPath, WantedLine, Object),
            };
            var isPart = !showsObject && source?.LineCount > source?.Lines.Length;
            return new SourcePage
            {
                Icon = Icons.OfFile(Path),
                Title = Path
                    + (File.IsStaged ? " (staged)" : "")
                    + (isPart ? $", lines {source.FirstLine} to {LastLine} of {source.LineCount}" : ""),
                Commands = commands.Where(command => command != null),
                Banner = Banner,
                Object = showsObject
                    ? new ObjectPlace(Object, IsOutdated ? "" : TextOf(WantedLine), visit == null ? selected : null)
                    : null,
                Placeholder = job.Error == null ? null : new Placeholder("No source", job.Error.ToString()),
                Listing = listing ??= source == null ? null : List(),
            };
        }

        /// <param name="findings">Those in the file that pass the filters.</param>
        public void Show(FindingInFile current, Finding[] findings)
        {
            var (pathBefore, fileBefore, findingBefore) = (FullPath, File, selected);
            (File, selected, admitted, listing) = (current.File, current.Finding, findings, null);
            if (selected != findingBefore) visit = null;
            var isSameText = File != null && FullPath == pathBefore && HasWantedLine;
            if (File != fileBefore || !isSameText) Load(keepText: isSameText);
            if (selected == findingBefore) return;
            Preview?.Release();
            Preview = selected?.Fix == null ? null : new FixPreview(session, File.Root, File.Path, selected.Fix, changed);
        }

        /// <summary>Goes to a piece of evidence, and selects its asset if it is in one. Null goes back.</summary>
        public void Follow(Evidence evidence)
        {
            var before = Path;
            (visit, listing) = (evidence, null);
            if (Path != before || !HasWantedLine) Load(keepText: false);
            if (evidence != null && IsShownInUnity(session, FullPath)) session.Host.Reveal(FullPath, null);
            changed();
        }

        // The Project window has neither the settings, nor the package manifest, nor the files beside Assets.
        static bool IsShownInUnity(Session session, string fullPath)
        {
            var folder = System.IO.Path.GetDirectoryName(DiskPath.Relative(session.Host.ProjectRoot, fullPath));
            return !DiskPath.IsScript(fullPath) && folder is not ("" or "ProjectSettings" or "Packages");
        }

        void SwitchAssetText()
        {
            state.ShowsAssetText = !state.ShowsAssetText;
            changed();
        }

        string TextOf(int line) => source?.Lines.ElementAtOrDefault(line - source.FirstLine)?.Text ?? "";

        Listing List()
        {
            var (file, fullPath, first) = (File, FullPath, source.FirstLine);
            var focus = Math.Max(Math.Min(WantedLine, LastLine), first);
            var findings = ShowsReviewedFile && !IsOutdated ? admitted : Array.Empty<Finding>();
            var change = IsOutdated ? null : reviews.Merged.Find(fullPath)?.Change;

            // The selected finding, and after it the worst.
            Finding[] On(int number) => findings.Where(it => it.Line == number)
                .OrderBy(it => it == selected ? -1 : Severities.Rank(it.Severity))
                .ToArray();

            var made = Listing.Of(fullPath, source, focus, (line, number) =>
            {
                var here = On(number);
                return new CodeLine(number, CodeRun.Split(line, number, findings))
                {
                    Change = change?.Alters(number) == true ? "altered" : null,
                    Severity = here.FirstOrDefault()?.Severity,
                    Note = Prose.Plain(here.FirstOrDefault()?.Title ?? "") + (here.Length > 1 ? $" +{here.Length - 1}" : ""),
                    IsFlagged = number == focus,
                };
            });
            if (visit == null) made.FocusColumns = CodeRun.Columns(TextOf(focus), selected);
            made.Open = index => session.Host.OpenInIde(fullPath, first + index);
            made.Select = index =>
            {
                if (On(first + index).FirstOrDefault() is Finding finding) select(file, finding);
            };
            return made;
        }

        void Load(bool keepText)
        {
            job?.Release();
            if (!keepText) source = null;
            var request = File == null ? null : Request.Source(File.Root, Path, File.IsStaged, WantedLine);
            job = request == null ? null : session.Jobs.Ask(request, answered =>
            {
                (source, listing) = (answered.Response?.Source, null);
                changed();
            });
        }
    }
}
