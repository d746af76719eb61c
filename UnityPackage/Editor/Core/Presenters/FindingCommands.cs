using System;
using System.Collections.Generic;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>What the user can do about some findings. Whatever it changes is one step, with one undo.</summary>
    internal sealed class FindingCommands
    {
        readonly Session session;
        readonly FindingInFile[] items;
        readonly FindingInFile[] editable;

        /// <param name="outdated">A file that is known to have changed since its review, or null.</param>
        public FindingCommands(Session session, FindingInFile[] items, FileReview outdated)
        {
            (this.session, this.items) = (session, items);
            var files = items.Select(item => item.File).Distinct().ToArray();
            var reasons = files.ToDictionary(file => file, session.Edits.WhyNotEditable);
            editable = Array.FindAll(items, item => reasons[item.File] == null && item.File != outdated);
            Obstacle = items.Where(item => item.File.IsScript || item.Finding.Fix != null)
                .Select(item => reasons[item.File])
                .FirstOrDefault(reason => reason != null);
        }

        /// <summary>Why one of the files cannot be edited, or null.</summary>
        public string Obstacle { get; }

        /// <summary>For one finding: goes to its line in the IDE, or to its object or asset in Unity.</summary>
        public Command GoTo => SourcePane.GoTo(session, File.FullPath, Finding.Line, Finding.Object);

        /// <summary>The buttons of the card, the likeliest first.</summary>
        public IEnumerable<Command> OnCard
        {
            get
            {
                var silence = Suppressions.Append(Accept).Where(command => command != null).ToArray();
                var shown = new[]
                {
                    Apply,
                    IsOne ? GoTo : null,
                    IsOne && session.ModelSwitch.IsOn ? FixAndVerify : null,
                    Agree,
                    Dismiss,
                    silence.Length > 1 ? Command.Menu("Suppress", silence) : silence.FirstOrDefault(),
                    IsOne ? Ask : Copy,
                    Command.Menu("More", All),
                };
                return shown.Where(command => command != null);
            }
        }

        public IEnumerable<Command> All
        {
            get
            {
                var isOneFile = Array.TrueForAll(items, item => item.File == File);
                var isOneRule = !Finding.IsModels && Array.TrueForAll(items, item => item.Finding.Rule == Finding.Rule);
                return new[] { IsOne ? GoTo : null, Apply, IsOne ? FixAndVerify : null, Agree, Dismiss }
                    .Concat(Suppressions)
                    .Concat(new[] { Accept, IsOne ? Ask : null, Copy })
                    .Concat(isOneFile ? Exclusions : Enumerable.Empty<Command>())
                    .Append(isOneRule ? DisableRule : null)
                    .Where(command => command != null);
            }
        }

        public Command Copy => new Command("Copy", () => session.Host.Copy(string.Join("\n", items.Select(AsText))));

        bool IsOne => items.Length == 1;
        FileReview File => items[0].File;
        Finding Finding => items[0].Finding;

        // Null if none of the findings has a safe fix.
        Command ApplySafeFixes
        {
            get
            {
                var fixable = Array.FindAll(editable, item => HasSafeFix(item.Finding));
                var count = fixable.Length > 0 ? fixable.Length : items.Count(item => HasSafeFix(item.Finding));
                return count == 0 ? null : Edit(SafeFixesTitle(count), fixable, session.Edits.ApplyFixes);
            }
        }

        Command Apply => !IsOne ? ApplySafeFixes
            : Finding.Fix == null ? null
            : Edit("Apply fix", editable, session.Edits.ApplyFixes);

        Command FixAndVerify => TakesComment(items[0]) && DiskPath.IsInside(File.FullPath, session.Host.ProjectRoot)
            ? session.Fix.StartCommand(() => FixTarget.Of(Finding), editable.Length > 0 && !session.Edits.IsBusy)
            : null;

        IEnumerable<Command> Suppressions
        {
            get
            {
                if (!items.Any(TakesComment)) yield break;
                var chosen = Array.FindAll(editable, TakesComment);
                var (line, file) = IsOne ? ("this line", "this file") : ("their lines", "their files");
                yield return Edit($"Suppress on {line}", chosen, them => session.Edits.Suppress(them, wholeFile: false));
                yield return Edit($"Suppress in {file}", chosen, them => session.Edits.Suppress(them, wholeFile: true));
            }
        }

        // The baseline is the project's own file, so a finding can be accepted wherever it is.
        Command Accept
        {
            get
            {
                var rules = Array.FindAll(items, item => !item.Finding.IsModels);
                var accepts = rules.Any(item => !item.Finding.IsAccepted);
                var chosen = Array.FindAll(rules, item => item.Finding.IsAccepted != accepts);
                var title = !accepts ? "Report again"
                    : IsOne ? "Accept finding"
                    : $"Accept {Wording.Count(chosen.Length, "finding")}";
                return rules.Length == 0
                    ? null
                    : new Command(title, () => session.Edits.SetAccepted(chosen, accepts), !session.Edits.IsBusy);
            }
        }

        Command Agree => !IsOne || !Finding.IsModels ? null
            : session.Reactions.IsAgreed(Finding) ? new Command("Agreed", null, isEnabled: false)
            : new Command("Agree", () => session.Reactions.Record(Finding, Feedback.Accept));

        Command Dismiss => IsOne && Finding.IsModels
            ? new Command("Dismiss", () => session.Reactions.Record(Finding, Feedback.Dismiss))
            : null;

        // The message stays out, since it may quote a file that the team never sends.
        Command Ask => new Command("Ask", () => session.Question.Ask(
            $"Explain the finding \"{Prose.Plain(Finding.Title)}\" ({Finding.Rule}) at line {Finding.Line} of {File.Path}. "
            + "Is it a real problem in this Unity project's code, and how should I fix it?",
            File.IsScript ? new[] { File.FullPath } : Array.Empty<string>()));

        Command DisableRule => new Command(
            $"Disable rule {Finding.Rule}",
            () => session.Settings.Change(SettingsChange.SetRule(Finding.Rule, RuleLevels.Off)));

        // For a file in the project and each folder around it, but not all of Assets or Packages.
        IEnumerable<Command> Exclusions
        {
            get
            {
                var root = session.Host.ProjectRoot;
                if (!DiskPath.IsInside(File.FullPath, root)) return Enumerable.Empty<Command>();
                var script = DiskPath.Relative(root, File.FullPath);
                var kind = File.IsScript ? "script" : "asset";
                return DiskPath.SelfAndFolders(script)
                    .Where(path => path != "Assets" && path != "Packages")
                    .Select(path => new Command(
                        path == script ? $"Exclude {kind}" : "Exclude folder/" + MenuName(path),
                        () => session.Settings.Change(SettingsChange.ExcludePath(path))));
            }
        }

        public static bool HasSafeFix(Finding finding) => finding.Fix?.IsSafe == true && !finding.IsAccepted;
        public static string SafeFixesTitle(int count) => count == 1 ? "Apply 1 safe fix" : $"Apply {count} safe fixes";

        static bool TakesComment(FindingInFile item) => item.File.IsScript && item.Finding.Severity != Severities.Praise;

        static string AsText(FindingInFile item)
        {
            var it = item.Finding;
            var lines = new[] { $"{it.Path}:{it.Line}: {it.Severity}: {it.Title} ({it.Rule})", it.Message, it.Suggestion }
                .Concat(it.Evidence.Select(place => $"  {place.Path}:{place.Line}: {place.Note}"));
            return string.Concat(lines.Where(line => line != "").Select(line => line + "\n"));
        }

        // In a Unity menu a slash opens a submenu, and a space before _, %, # or & starts a shortcut.
        static string MenuName(string path) => path.Replace("/", " \u203A ").Replace(' ', '\u00A0');

        Command Edit(string title, FindingInFile[] chosen, Action<FindingInFile[]> edit) =>
            new Command(title, () => edit(chosen), chosen.Length > 0 && !session.Edits.IsBusy) { Hint = Obstacle };
    }
}
