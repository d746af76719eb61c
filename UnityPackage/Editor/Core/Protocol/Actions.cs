using System;
using System.Runtime.Serialization;

namespace Linesman.Core
{
    /// <summary>What a baseline or hook request is to do.</summary>
    [DataContract]
    internal sealed class RequestAction
    {
        [DataMember(Name = "type")] public string Type { get; set; }
        [DataMember(Name = "findings", EmitDefaultValue = false)] public BaselineEntry[] Findings { get; set; }
        [DataMember(Name = "fingerprints", EmitDefaultValue = false)] public string[] Fingerprints { get; set; }
        [DataMember(Name = "cli", EmitDefaultValue = false)] public string Cli { get; set; }

        public static RequestAction Record() => new RequestAction { Type = "record" };

        public static RequestAction SetAccepted(BaselineEntry[] findings, bool isAccepted) => isAccepted
            ? new RequestAction { Type = "accept", Findings = findings }
            : new RequestAction { Type = "revoke", Fingerprints = Array.ConvertAll(findings, it => it.Fingerprint) };

        public static RequestAction Status() => new RequestAction { Type = "status" };
        public static RequestAction Install(string cli) => new RequestAction { Type = "install", Cli = cli };
        public static RequestAction Uninstall() => new RequestAction { Type = "uninstall" };
    }

    [DataContract]
    internal sealed class Suppression
    {
        [DataMember(Name = "path")] public string Path { get; set; }
        [DataMember(Name = "rule")] public string Rule { get; set; }

        /// <summary>Null for the whole file.</summary>
        [DataMember(Name = "line")] public int? Line { get; set; }

        [DataMember(Name = "content_hash")] public string ContentHash { get; set; }
    }

    [DataContract]
    internal sealed class BaselineEntry
    {
        public BaselineEntry(string path, string symbol, string rule, string fingerprint) =>
            (Path, Symbol, Rule, Fingerprint) = (path, symbol, rule, fingerprint);

        [DataMember(Name = "path")] public string Path { get; set; }
        [DataMember(Name = "symbol")] public string Symbol { get; set; }
        [DataMember(Name = "rule")] public string Rule { get; set; }
        [DataMember(Name = "fingerprint")] public string Fingerprint { get; set; }
    }
}
