using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>What one review says of one file.</summary>
    internal sealed class FileReview
    {
        FileReview(string root, string path, IEnumerable<Finding> findings)
        {
            Root = root;
            Path = path;
            FullPath = DiskPath.Of(root, path);
            SetFindings(findings);
        }

        public string Root { get; }

        /// <summary>Relative to <see cref="Root"/>.</summary>
        public string Path { get; }

        public string FullPath { get; }
        public string Name => DiskPath.Name(Path);
        public bool IsScript => DiskPath.IsScript(Path);

        /// <summary>In the order of the text.</summary>
        public Finding[] Findings { get; private set; }

        /// <summary>The problems on each object of an asset, by its file id.</summary>
        public ILookup<string, Finding> ProblemsByObject { get; private set; }

        public Tally Tally { get; private set; }
        public bool HasAccepted { get; private set; }

        /// <summary>Of the text that was reviewed. Null without findings, and for what is not text.</summary>
        public string ContentHash { get; private set; }

        /// <summary>Whether the reviewed text is in git's index, and not on disk.</summary>
        public bool IsStaged { get; private set; }

        /// <summary>Null unless the file is part of a reviewed change.</summary>
        public ChangedFile Change { get; private set; }

        /// <summary>The gate's warnings about this file alone.</summary>
        public IEnumerable<GateNote> Warnings { get; private set; }

        /// <summary>Why the file was not reviewed, or null if it was.</summary>
        public string SkipReason { get; private set; }

        /// <summary>What the model left out of a file that the rules did review, or null.</summary>
        public string ModelGap { get; private set; }

        public DateTime Saved { get; private set; }

        /// <summary>Whether the file was saved after the review began.</summary>
        public bool IsOutdated { get; private set; }

        /// <summary>The review's files that still exist. Reads the disk: keep it off the main thread.</summary>
        public static IEnumerable<FileReview> AllIn(Review review)
        {
            var report = review.Report;
            var root = DiskPath.Of(report.Root);
            var findings = report.Findings.ToLookup(finding => finding.Path);
            var texts = report.Texts.ToLookup(text => text.Path, text => text.ContentHash);
            var reasons = report.NotReviewed.ToLookup(skipped => skipped.Path, skipped => skipped.Reason);
            var changes = (report.Change?.Files ?? Array.Empty<ChangedFile>()).ToLookup(changed => changed.Path);
            var warnings = Array.FindAll(report.Gate.Warnings, note => note.Rule == GateNote.SyntaxError);
            var paths = report.Reviewed
                .Union(findings.Select(group => group.Key))
                .Union(reasons.Select(group => group.Key));
            foreach (var path in paths)
            {
                var file = new FileReview(root, path, findings[path])
                {
                    ContentHash = texts[path].FirstOrDefault(),
                    SkipReason = reasons.Contains(path) ? string.Join(" ", reasons[path]) : null,
                    IsStaged = review.ChangeKind == Core.Change.Staged,
                    Change = changes[path].FirstOrDefault(),
                    Warnings = warnings.Where(note => note.Message.StartsWith(path + ":", StringComparison.Ordinal)),
                };
                var onDisk = new FileInfo(file.FullPath);
                if (onDisk.Exists) file.Saved = onDisk.LastWriteTimeUtc;
                file.IsOutdated = !file.IsStaged && file.Saved > review.Started;
                // A change may be about a file that is gone, and what was skipped may be a broken link.
                var mustStay = report.Change != null || file.SkipReason != null;
                if (onDisk.Exists || mustStay || Directory.Exists(file.FullPath)) yield return file;
            }
        }

        /// <summary>A copy with a model's findings beside its own.</summary>
        public FileReview With(Finding[] findings, string contentHash, string gap)
        {
            var copy = (FileReview)MemberwiseClone();
            copy.SetFindings(Findings.Concat(findings));
            copy.ContentHash ??= contentHash;
            copy.ModelGap = gap;
            return copy;
        }

        void SetFindings(IEnumerable<Finding> findings)
        {
            Findings = findings.OrderBy(finding => finding.Line).ThenBy(finding => finding.Column).ToArray();
            ProblemsByObject = Findings.Where(it => it.IsProblem && it.Object != null).ToLookup(it => it.Object.FileId);
            Tally = new Tally(Findings);
            HasAccepted = Findings.Any(finding => finding.IsAccepted);
        }
    }
}
