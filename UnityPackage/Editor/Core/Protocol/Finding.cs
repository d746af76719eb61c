using System.Runtime.Serialization;

namespace Linesman.Core
{
    /// <summary>Lines and columns start at 1, columns count UTF-16 units, and the end is exclusive.</summary>
    [DataContract]
    internal sealed class Finding
    {
        [DataMember(Name = "rule")] public string Rule { get; set; }
        [DataMember(Name = "source")] public string Source { get; set; }
        [DataMember(Name = "severity")] public string Severity { get; set; }
        [DataMember(Name = "category")] public string Category { get; set; }
        [DataMember(Name = "path")] public string Path { get; set; }
        [DataMember(Name = "line")] public int Line { get; set; }
        [DataMember(Name = "column")] public int Column { get; set; }
        [DataMember(Name = "end_line")] public int EndLine { get; set; }
        [DataMember(Name = "end_column")] public int EndColumn { get; set; }
        [DataMember(Name = "symbol")] public string Symbol { get; set; }
        [DataMember(Name = "object")] public AssetObject Object { get; set; }
        [DataMember(Name = "title")] public string Title { get; set; }
        [DataMember(Name = "message")] public string Message { get; set; }
        [DataMember(Name = "suggestion")] public string Suggestion { get; set; }
        [DataMember(Name = "evidence")] public Evidence[] Evidence { get; set; }
        [DataMember(Name = "fix")] public Fix Fix { get; set; }
        [DataMember(Name = "fingerprint")] public string Fingerprint { get; set; }
        [DataMember(Name = "accepted")] public bool IsAccepted { get; set; }

        public bool IsModels => Source == "model";
        public bool IsProblem => Severity != Severities.Praise && !IsAccepted;

        /// <summary>What sets it apart from other findings, or empty.</summary>
        public string Standing => (IsModels, IsAccepted) switch
        {
            (true, true) => "model, accepted",
            (true, false) => "model",
            (false, true) => "accepted",
            _ => "",
        };

        /// <summary>In lower case, and made while reading, so that a search costs the main thread little.</summary>
        public string SearchText { get; private set; }

        [OnDeserialized]
        void PrepareSearch(StreamingContext context) =>
            SearchText = Prose.Plain(string.Join("\n", Title, Rule, Path, Symbol, Message)).ToLowerInvariant();
    }

    [DataContract]
    internal sealed class Evidence
    {
        [DataMember(Name = "path")] public string Path { get; set; }
        [DataMember(Name = "line")] public int Line { get; set; }
        [DataMember(Name = "note")] public string Note { get; set; }
        [DataMember(Name = "object")] public AssetObject Object { get; set; }
    }

    /// <summary>What a line of a scene, a prefab or another asset is about.</summary>
    [DataContract]
    internal sealed class AssetObject
    {
        /// <summary>Such as "Door/Handle".</summary>
        [DataMember(Name = "path")] public string Path { get; set; }

        [DataMember(Name = "file_id")] public string FileId { get; set; }

        /// <summary>Null for a GameObject itself.</summary>
        [DataMember(Name = "component")] public string Component { get; set; }

        /// <summary>A property path, such as "waves.Array.data[2].size". Null for the object as a whole.</summary>
        [DataMember(Name = "field")] public string Field { get; set; }
    }

    [DataContract]
    internal sealed class Fix
    {
        [DataMember(Name = "safety")] public string Safety { get; set; }
        [DataMember(Name = "title")] public string Title { get; set; }
        [DataMember(Name = "edits")] public Edit[] Edits { get; set; }

        public bool IsSafe => Safety == "safe";
    }

    [DataContract]
    internal sealed class Edit
    {
        [DataMember(Name = "path")] public string Path { get; set; }
        [DataMember(Name = "content_hash")] public string ContentHash { get; set; }
        [DataMember(Name = "line")] public int Line { get; set; }
        [DataMember(Name = "column")] public int Column { get; set; }
        [DataMember(Name = "end_line")] public int EndLine { get; set; }
        [DataMember(Name = "end_column")] public int EndColumn { get; set; }
        [DataMember(Name = "text")] public string Text { get; set; }
    }
}
