using System;

namespace Linesman.Core
{
    /// <summary>What a fix would change, as a diff that loads in the background.</summary>
    internal sealed class FixPreview
    {
        readonly Job job;

        /// <param name="path">The file that the fix is about, whose diff needs no name.</param>
        public FixPreview(Session session, string root, string path, Fix fix, Action loaded)
        {
            Path = path;
            Title = fix.IsSafe ? $"Fix: {fix.Title}" : $"Fix, to check before you apply it: {fix.Title}";
            job = session.Jobs.Ask(Request.PreviewEdits(root, fix.Edits), _ => loaded());
        }

        public string Path { get; }
        public string Title { get; }

        /// <summary>Empty until loaded.</summary>
        public FileDiff[] Files => job.Response?.Preview.Files ?? Array.Empty<FileDiff>();

        /// <summary>Why there is no diff, or empty.</summary>
        public string Status => job.Response != null ? "" : job.Error?.ToString() ?? "Loading the preview.";

        public void Release() => job.Release();
    }
}
