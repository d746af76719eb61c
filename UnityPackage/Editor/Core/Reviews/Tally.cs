using System.Collections.Generic;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>How many problems there are of each severity. An accepted finding is none.</summary>
    internal sealed class Tally
    {
        readonly int[] counts = new int[Severities.Problems.Length];

        public Tally(IEnumerable<Finding> findings) => Add(findings);

        public int Total => counts.Sum();

        /// <summary>Null if there is no problem.</summary>
        public string Worst => Severities.Problems.Where((_, rank) => counts[rank] > 0).FirstOrDefault();

        public int CountOf(string severity) => counts[Severities.Rank(severity)];

        public void Add(IEnumerable<Finding> findings)
        {
            foreach (var finding in findings)
            {
                if (finding.IsProblem) counts[Severities.Rank(finding.Severity)]++;
            }
        }

        public override string ToString() =>
            Total == 0 ? "no problems" : string.Join(", ", Severities.Problems.Select(Phrase).Where(p => p != null));

        string Phrase(string severity, int rank)
        {
            if (counts[rank] == 0) return null;
            return severity == Severities.Blocker
                ? Wording.Count(counts[rank], severity)
                : $"{counts[rank]} {severity}";
        }
    }
}
