using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>Fixing, suppressing and accepting any number of findings as one step, and the way back.</summary>
    internal sealed class EditHistory
    {
        const int MaxUndoSteps = 50;

        readonly Session session;
        readonly List<EditStep> done = new List<EditStep>();

        // Several only for findings from reviews with different roots, as of a package outside the project.
        readonly List<EditStep> running = new List<EditStep>();
        Job undoing;

        public EditHistory(Session session) => this.session = session;

        public bool IsBusy => running.Count > 0 || undoing != null;

        /// <summary>Null if there is nothing to take back.</summary>
        public Command UndoCommand => IsBusy || done.LastOrDefault()?.Job.Response == null
            ? null
            : new Command($"Undo: {done.Last().Title}", Undo);

        /// <summary>Why no fix or comment can be written into the file, or null if one can.</summary>
        public string WhyNotEditable(FileReview file)
        {
            if (DiskPath.IsInPackageCache(file.FullPath))
            {
                return "Unity rebuilds its package cache. Copy the package into Packages to change it.";
            }
            if (file.IsOutdated) return "The file has changed since the review.";
            return file.Change?.DiffersOnDisk == true ? "The file on disk differs from the staged one." : null;
        }

        /// <summary>The files that were edited to deal with any of these findings.</summary>
        public IEnumerable<string> PathsEditedFor(ISet<string> fingerprints) =>
            done.Where(step => step.DealsWith(fingerprints.Contains)).SelectMany(step => step.Edited);

        public bool HasApplied(string id) => done.Exists(step => step.DealsWith(id.Equals));
        public bool CanUndo(string id) => UndoCommand != null && done.Last().DealsWith(id.Equals);

        /// <summary>Passes over findings without a fix, and those in files that cannot be edited.</summary>
        public void ApplyFixes(IEnumerable<FindingInFile> items) =>
            ForEachRoot(items.Where(it => it.Finding.Fix != null && WhyNotEditable(it.File) == null), (root, own) =>
            {
                var fixes = own.OrderBy(it => Severities.Rank(it.Finding.Severity)).Select(it => it.Finding.Fix).ToArray();
                var paths = fixes.SelectMany(fix => fix.Edits).Select(edit => edit.Path);
                Run(StepFor(FixTitle(own), own, Feedback.Accept), Request.ApplyFixes(root, fixes), paths);
            });

        /// <param name="edits">The findings' fixes together, as the user has seen them.</param>
        public void Apply(FileReview file, Finding[] findings, Edit[] edits) =>
            ForEachRoot(findings.Select(finding => new FindingInFile(file, finding)), (root, own) => Run(
                StepFor(FixTitle(own), own, Feedback.Accept),
                Request.ApplyEdits(root, edits),
                edits.Select(edit => edit.Path)));

        /// <summary>For a fix that belongs to no finding. Its id, if it has one, stands in for a fingerprint.</summary>
        public void Apply(string root, string title, Edit[] edits, string id = "")
        {
            if (IsBusy) return;
            var subject = new[] { new BaselineEntry(edits[0].Path, "", "", id) };
            var step = new EditStep { Title = title, Root = root, Findings = subject };
            Run(step, Request.ApplyEdits(root, edits), edits.Select(edit => edit.Path));
        }

        /// <summary>Passes over findings outside scripts, and those in files that cannot be edited.</summary>
        public void Suppress(IEnumerable<FindingInFile> items, bool wholeFile) =>
            ForEachRoot(items.Where(it => it.File.IsScript && WhyNotEditable(it.File) == null), (root, own) =>
            {
                var suppressions = Array.ConvertAll(own, it => new Suppression
                {
                    Path = it.File.Path,
                    Rule = it.Finding.Rule,
                    Line = wholeFile ? (int?)null : it.Finding.Line,
                    ContentHash = it.File.ContentHash,
                });
                var step = StepFor($"Suppress {Subject(own)}", own, Feedback.Dismiss);
                Run(step, Request.Suppress(root, suppressions), own.Select(it => it.File.Path));
            });

        /// <summary>Puts findings into the baseline, or takes them out. Passes over those that are so already.</summary>
        public void SetAccepted(IEnumerable<FindingInFile> items, bool isAccepted) =>
            ForEachRoot(items.Where(it => it.Finding.IsAccepted != isAccepted), (root, own) =>
            {
                var step = StepFor($"{(isAccepted ? "Accept" : "Report")} {Subject(own)}", own, reaction: null);
                step.Accepts = isAccepted;
                var request = Request.Baseline(root, RequestAction.SetAccepted(step.Findings, isAccepted));
                Run(step, request, new[] { Baseline.FileName });
            });

        public void Save(BinaryWriter writer)
        {
            writer.WriteEach(done, step => step.Write(writer));
            writer.WriteEach(running, step => step.Write(writer));
            writer.WriteOptional(undoing, job => writer.Write(job.HandOver()));
        }

        public void Restore(BinaryReader reader)
        {
            done.AddRange(reader.ReadEach(() => EditStep.Read(reader, session.Jobs, _ => session.NotifyChanged())));
            running.AddRange(reader.ReadEach(() => EditStep.Read(reader, session.Jobs, Finished)));
            undoing = reader.ReadOptional(() => session.Jobs.Resume(reader.ReadUInt64(), Undone));
        }

        static string FixTitle(FindingInFile[] items) =>
            items.Length == 1 ? items[0].Finding.Fix.Title : $"{items.Length} fixes";

        static string Subject(FindingInFile[] items) =>
            items.Length == 1 ? items[0].Finding.Rule : Wording.Count(items.Length, "finding");

        void ForEachRoot(IEnumerable<FindingInFile> items, Action<string, FindingInFile[]> run)
        {
            if (IsBusy) return;
            foreach (var group in items.ToLookup(it => it.File.Root)) run(group.Key, group.ToArray());
        }

        EditStep StepFor(string action, FindingInFile[] items, string reaction)
        {
            var findings = Array.ConvertAll(items, it => it.Finding);
            foreach (var finding in findings.Where(_ => reaction != null)) session.Reactions.Record(finding, reaction);
            var files = items.Select(it => it.File).Distinct().ToArray();
            return new EditStep
            {
                Title = $"{action} in {(files.Length == 1 ? files[0].Name : Wording.Count(files.Length, "file"))}",
                Root = files[0].Root,
                Findings = Array.ConvertAll(findings, it => new BaselineEntry(it.Path, it.Symbol, it.Rule, it.Fingerprint)),
            };
        }

        void Run(EditStep step, Request request, IEnumerable<string> written)
        {
            CheckOut(step, written);
            step.Job = session.Jobs.Start(request, Finished);
            running.Add(step);
            session.SetNotice(null);
        }

        void Undo()
        {
            var last = done.Last();
            CheckOut(last, last.Accepts == null ? last.Edited : new[] { Baseline.FileName });
            undoing = session.Jobs.Start(last.Inverse, Undone);
            session.SetNotice(null);
        }

        void CheckOut(EditStep step, IEnumerable<string> paths) =>
            session.Host.CheckOut(paths.Distinct().Select(path => DiskPath.Of(step.Root, path)));

        void Finished(Job job)
        {
            var step = running.Find(it => it.Job == job);
            running.Remove(step);
            if (job.Error != null) job.Release();
            else done.Add(step);
            if (done.Count > MaxUndoSteps) Forget(0);
            TakeIn(step, job);
        }

        void Undone(Job job)
        {
            var step = done.Last();
            job.Release();
            undoing = null;
            // An undo that was refused for newer work would block the steps before it.
            if (job.Error?.Code is null or Error.FileChanged or Error.NotFound) Forget(done.Count - 1);
            TakeIn(step, job);
        }

        void Forget(int index)
        {
            done[index].Job.Release();
            done.RemoveAt(index);
        }

        void TakeIn(EditStep step, Job job)
        {
            var applied = job.Response?.Applied;
            if (job.Error == null)
            {
                string OnDisk(string path) => DiskPath.Of(step.Root, path);
                var edited = applied?.Paths ?? Array.Empty<string>();
                session.Imports.Defer(edited.Select(OnDisk));
                session.Update(edited.Union(step.Findings.Select(finding => finding.Path)).Select(OnDisk).ToArray());
            }
            session.SetNotice(job.Error ?? (applied?.LeftOut > 0 ? Overlap(applied.LeftOut) : session.Notice));
        }

        static Error Overlap(int count) => new Error(
            Error.BadRequest,
            $"The fixes of {Wording.Count(count, "finding")} overlap others, which were applied.",
            "Those findings are still in the list, and can be fixed now.");
    }
}
