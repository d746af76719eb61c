using System.Runtime.Serialization;

namespace Linesman.Core
{
    [DataContract]
    internal sealed class ExportRequest : IRequest
    {
        [DataMember(Name = "type")] public string Type { get; set; } = "export";
        [DataMember(Name = "review")] public ReviewScope Review { get; set; }
        [DataMember(Name = "format")] public string Format { get; set; }
        [DataMember(Name = "findings")] public Finding[] Findings { get; set; }
        [DataMember(Name = "texts")] public ReviewedText[] Texts { get; set; }
    }

    [DataContract]
    internal sealed class ReviewScope
    {
        [DataMember(Name = "directory")] public string Directory { get; set; }
        [DataMember(Name = "paths")] public string[] Paths { get; set; }
        [DataMember(Name = "as_folder")] public bool AsFolder { get; set; }
        [DataMember(Name = "change")] public Change Change { get; set; }
    }

    [DataContract]
    internal sealed class ExportedText
    {
        [DataMember(Name = "text")] public string Text { get; set; }
    }
}
