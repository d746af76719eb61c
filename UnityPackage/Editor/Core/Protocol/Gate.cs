using System.Runtime.Serialization;

namespace Linesman.Core
{
    [DataContract]
    internal sealed class Gate
    {
        [DataMember(Name = "passed")] public bool Passed { get; set; }
        [DataMember(Name = "failures")] public GateNote[] Failures { get; set; }
        [DataMember(Name = "warnings")] public GateNote[] Warnings { get; set; }
    }

    [DataContract]
    internal sealed class GateNote
    {
        public const string SyntaxError = "syntax-error";
        public const string NotReviewed = "not-reviewed";

        [DataMember(Name = "rule")] public string Rule { get; set; }
        [DataMember(Name = "message")] public string Message { get; set; }

        /// <summary>Fingerprints.</summary>
        [DataMember(Name = "findings")] public string[] Findings { get; set; }

        public override string ToString() => $"{Rule}: {Message}";
    }

    [DataContract]
    internal sealed class Judgement
    {
        [DataMember(Name = "verdict")] public string Verdict { get; set; }
        [DataMember(Name = "gate")] public Gate Gate { get; set; }
    }

    /// <summary>All that the gate reads of a finding: whole ones would be too much to send.</summary>
    [DataContract]
    internal sealed class JudgedFinding
    {
        public JudgedFinding(Finding finding)
        {
            (Rule, Source, Severity, Category) = (finding.Rule, finding.Source, finding.Severity, finding.Category);
            (Fingerprint, IsAccepted) = (finding.Fingerprint, finding.IsAccepted);
        }

        [DataMember(Name = "rule")] public string Rule { get; set; }
        [DataMember(Name = "source")] public string Source { get; set; }
        [DataMember(Name = "severity")] public string Severity { get; set; }
        [DataMember(Name = "category")] public string Category { get; set; }
        [DataMember(Name = "fingerprint")] public string Fingerprint { get; set; }
        [DataMember(Name = "accepted")] public bool IsAccepted { get; set; }
    }
}
