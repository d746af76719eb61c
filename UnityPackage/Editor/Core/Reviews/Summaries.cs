using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>The standing of a file or a GameObject in one line, for its Inspector.</summary>
    internal static class Summaries
    {
        const string Unknown = "Linesman: not reviewed yet";
        const string Outdated = " (changed since the review)";

        /// <param name="file">Null if no review has covered it.</param>
        public static string OfFile(FileReview file)
        {
            if (file == null) return Unknown;
            if (file.SkipReason != null) return $"Linesman: not reviewed: {file.SkipReason}";
            return $"Linesman: {file.Tally}" + (file.IsOutdated ? Outdated : "");
        }

        /// <param name="findings">On the object itself and its components.</param>
        /// <param name="asset">Its scene or prefab. Like any of the scripts, null if no review has covered it.</param>
        /// <param name="scripts">Those of its components.</param>
        public static string OfObject(IEnumerable<Finding> findings, FileReview asset, FileReview[] scripts)
        {
            var inScripts = scripts.Where(script => script != null).SelectMany(
                script => script.Findings,
                (script, finding) => (Component: Path.GetFileNameWithoutExtension(script.Name), Finding: finding));
            var parts = findings
                .Select(finding => (Component: finding.Object.Component ?? "GameObject", Finding: finding))
                .Concat(inScripts)
                .Where(it => it.Finding.IsProblem)
                .GroupBy(it => it.Component, it => it.Finding)
                .Select(component => $"{new Tally(component)} in {component.Key}")
                .ToArray();
            var files = scripts.Append(asset).ToArray();
            if (parts.Length == 0 && files.Any(file => file == null || file.SkipReason != null)) return Unknown;
            var problems = parts.Length == 0 ? "no problems" : string.Join("; ", parts);
            return $"Linesman: {problems}" + (files.Any(file => file?.IsOutdated == true) ? Outdated : "");
        }
    }
}
