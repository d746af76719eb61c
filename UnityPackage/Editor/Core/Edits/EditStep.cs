using System;
using System.IO;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>One write that Undo takes back whole: edits to scripts, or a change of the baseline.</summary>
    internal sealed class EditStep
    {
        public string Title { get; set; }
        public string Root { get; set; }

        /// <summary>The findings that it deals with. Their files need not be the ones that are edited.</summary>
        public BaselineEntry[] Findings { get; set; }

        /// <summary>What it makes of the findings in the baseline. Null if it edits scripts.</summary>
        public bool? Accepts { get; set; }

        /// <summary>Holds the edits that undo it, and so keeps them through domain reloads.</summary>
        public Job Job { get; set; }

        /// <summary>The scripts that it has changed, relative to <see cref="Root"/>.</summary>
        public string[] Edited => Job.Response?.Applied?.Paths ?? Array.Empty<string>();

        /// <summary>For a step that has been done.</summary>
        public Request Inverse => Accepts is bool accepts
            ? Request.Baseline(Root, RequestAction.SetAccepted(Findings, !accepts))
            : Request.ApplyEdits(Root, Job.Response.Applied.Undo);

        public static EditStep Read(BinaryReader reader, JobRunner jobs, Action<Job> finished) => new EditStep
        {
            Title = reader.ReadString(),
            Root = reader.ReadString(),
            Findings = reader.ReadEach(() =>
                new BaselineEntry(reader.ReadString(), reader.ReadString(), reader.ReadString(), reader.ReadString())),
            Accepts = reader.ReadBoolean() ? reader.ReadBoolean() : (bool?)null,
            Job = jobs.Resume(reader.ReadUInt64(), finished),
        };

        public void Write(BinaryWriter writer)
        {
            writer.Write(Title);
            writer.Write(Root);
            writer.WriteEach(Findings, finding =>
            {
                writer.Write(finding.Path);
                writer.Write(finding.Symbol);
                writer.Write(finding.Rule);
                writer.Write(finding.Fingerprint);
            });
            writer.Write(Accepts.HasValue);
            if (Accepts.HasValue) writer.Write(Accepts.Value);
            writer.Write(Job.HandOver());
        }

        public bool DealsWith(Func<string, bool> isFingerprint) => Findings.Any(it => isFingerprint(it.Fingerprint));
    }
}
