using System.Runtime.Serialization;

namespace Linesman.Core
{
    [DataContract]
    internal sealed class SourceView
    {
        [DataMember(Name = "content_hash")] public string ContentHash { get; set; }
        [DataMember(Name = "first_line")] public int FirstLine { get; set; }
        [DataMember(Name = "line_count")] public int LineCount { get; set; }

        /// <summary>All of a script, but only a window of a long asset.</summary>
        [DataMember(Name = "lines")] public SourceLine[] Lines { get; set; }
    }

    [DataContract]
    internal sealed class SourceLine
    {
        [DataMember(Name = "text")] public string Text { get; set; }
        [DataMember(Name = "tokens")] public Token[] Tokens { get; set; }
    }

    [DataContract]
    internal sealed class Token
    {
        [DataMember(Name = "kind")] public string Kind { get; set; }
        [DataMember(Name = "column")] public int Column { get; set; }
        [DataMember(Name = "end_column")] public int EndColumn { get; set; }
    }

    [DataContract]
    internal sealed class Preview
    {
        [DataMember(Name = "files")] public FileDiff[] Files { get; set; }
    }

    [DataContract]
    internal sealed class FileDiff
    {
        [DataMember(Name = "path")] public string Path { get; set; }
        [DataMember(Name = "lines")] public DiffLine[] Lines { get; set; }
    }

    [DataContract]
    internal sealed class DiffLine
    {
        [DataMember(Name = "change")] public string Change { get; set; }
        [DataMember(Name = "line")] public int Line { get; set; }
        [DataMember(Name = "text")] public string Text { get; set; }

        public string Sign => Change switch { "added" => "+", "removed" => "-", _ => "" };
    }

    [DataContract]
    internal sealed class Applied
    {
        [DataMember(Name = "paths")] public string[] Paths { get; set; }
        [DataMember(Name = "undo")] public Edit[] Undo { get; set; }
        [DataMember(Name = "left_out")] public int LeftOut { get; set; }
    }
}
