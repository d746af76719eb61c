using System.Linq;
using System.Runtime.Serialization;

namespace Linesman.Core
{
    /// <summary>One of the requests in bindings/schemas/request.schema.json. Unset members are not sent.</summary>
    [DataContract]
    internal sealed class Request : IRequest
    {
        [DataMember(Name = "type")] public string Type { get; set; }
        [DataMember(Name = "directory", EmitDefaultValue = false)] public string Directory { get; set; }
        [DataMember(Name = "paths", EmitDefaultValue = false)] public string[] Paths { get; set; }
        [DataMember(Name = "as_folder", EmitDefaultValue = false)] public bool AsFolder { get; set; }
        [DataMember(Name = "root", EmitDefaultValue = false)] public string Root { get; set; }
        [DataMember(Name = "path", EmitDefaultValue = false)] public string Path { get; set; }
        [DataMember(Name = "line", EmitDefaultValue = false)] public int? Line { get; set; }
        [DataMember(Name = "edits", EmitDefaultValue = false)] public Edit[] Edits { get; set; }
        [DataMember(Name = "fixes", EmitDefaultValue = false)] public Fix[] Fixes { get; set; }
        [DataMember(Name = "suppressions", EmitDefaultValue = false)] public Suppression[] Suppressions { get; set; }
        [DataMember(Name = "changes", EmitDefaultValue = false)] public SettingsChange[] Changes { get; set; }
        [DataMember(Name = "change", EmitDefaultValue = false)] public Change Change { get; set; }
        [DataMember(Name = "include_accepted", EmitDefaultValue = false)] public bool IncludeAccepted { get; set; }
        [DataMember(Name = "staged", EmitDefaultValue = false)] public bool Staged { get; set; }
        [DataMember(Name = "personal", EmitDefaultValue = false)] public bool Personal { get; set; }
        [DataMember(Name = "action", EmitDefaultValue = false)] public RequestAction Action { get; set; }
        [DataMember(Name = "findings", EmitDefaultValue = false)] public JudgedFinding[] Findings { get; set; }
        [DataMember(Name = "not_reviewed", EmitDefaultValue = false)] public NotReviewed[] NotReviewed { get; set; }
        [DataMember(Name = "earlier", EmitDefaultValue = false)] public Gate Earlier { get; set; }
        [DataMember(Name = "model", EmitDefaultValue = false)] public string Model { get; set; }
        [DataMember(Name = "reactions", EmitDefaultValue = false)] public Feedback[] Reactions { get; set; }
        [DataMember(Name = "text", EmitDefaultValue = false)] public string Text { get; set; }
        [DataMember(Name = "files", EmitDefaultValue = false)] public string[] Files { get; set; }
        [DataMember(Name = "no_model", EmitDefaultValue = false)] public bool NoModel { get; set; }

        /// <summary>No paths means the whole project, and an empty change that files are reviewed whole.</summary>
        public static Request Review(string directory, string[] paths, bool asFolder, string change, string model) =>
            new Request
            {
                Type = "review",
                Directory = directory,
                Paths = paths,
                AsFolder = asFolder,
                Change = change == "" ? null : new Change { Type = change },
                IncludeAccepted = true,
                Model = model,
            };

        public static Request Ask(string directory, string text, string[] files, bool noModel) =>
            new Request { Type = "ask", Directory = directory, Text = text, Files = files, NoModel = noModel };

        public static Request Feedback(string root, params Feedback[] reactions) =>
            new Request { Type = "feedback", Root = root, Reactions = reactions };

        public static Request TestConnection() => new Request { Type = "test_connection" };

        public static Request Judge(string root, Finding[] findings, NotReviewed[] skipped, Gate earlier) =>
            new Request
            {
                Type = "judge",
                Root = root,
                Findings = findings.Select(finding => new JudgedFinding(finding)).ToArray(),
                NotReviewed = skipped,
                Earlier = earlier,
            };

        public static Request RelatedTests(string root, string[] paths) =>
            new Request { Type = "related_tests", Root = root, Paths = paths };

        public static Request Rules() => new Request { Type = "rules" };

        public static Request Source(string root, string path, bool staged, int line) =>
            new Request { Type = "source", Root = root, Path = path, Staged = staged, Line = line };

        public static Request PreviewEdits(string root, Edit[] edits) =>
            new Request { Type = "preview_edits", Root = root, Edits = edits };

        public static Request ApplyEdits(string root, Edit[] edits) =>
            new Request { Type = "apply_edits", Root = root, Edits = edits };

        public static Request ApplyFixes(string root, Fix[] fixes) =>
            new Request { Type = "apply_fixes", Root = root, Fixes = fixes };

        public static Request Suppress(string root, Suppression[] suppressions) =>
            new Request { Type = "suppress_all", Root = root, Suppressions = suppressions };

        public static Request Settings(string root, params SettingsChange[] changes) =>
            new Request { Type = "settings", Root = root, Changes = changes };

        public static Request Baseline(string root, RequestAction action) =>
            new Request { Type = "baseline", Root = root, Action = action };

        public static Request Hook(string root, RequestAction action) =>
            new Request { Type = "hook", Root = root, Action = action };

        public static Request Uninstall(string root, bool personal) =>
            new Request { Type = "uninstall", Root = root, Personal = personal };

        public static Request Versioning(string root) => new Request { Type = "versioning", Root = root };
        public static Request SaveSnapshot(string root) => new Request { Type = "save_snapshot", Root = root };
        public static Request StartLog(string root) => new Request { Type = "start_log", Root = root };

        /// <summary>Makes a review into the question what it would send.</summary>
        public Request AsEstimate()
        {
            Type = "estimate";
            return this;
        }
    }
}
