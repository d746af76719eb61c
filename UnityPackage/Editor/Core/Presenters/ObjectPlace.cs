using System;
using System.Linq;
using System.Text.RegularExpressions;

namespace Linesman.Core
{
    /// <summary>A line of a scene or prefab, as the Hierarchy and the Inspector would have it.</summary>
    internal sealed class ObjectPlace
    {
        static readonly Regex Element = new Regex(@"\.Array\.data\[(\d+)\]");
        static readonly Regex Entry = new Regex(@"^[\s-]*(\w+): (?:\{fileID: 0\}|([^{\['""].*))$");

        /// <param name="line">The line's own text, which has the field's value.</param>
        /// <param name="finding">Null for evidence.</param>
        public ObjectPlace(AssetObject place, string line, Finding finding)
        {
            Hierarchy = place.Path.Split(new[] { '/' }, StringSplitOptions.RemoveEmptyEntries);
            Component = place.Component ?? "";
            Field = Element.Replace(place.Field ?? "", ".Element $1")
                .Split(new[] { '.' }, StringSplitOptions.RemoveEmptyEntries)
                .Where(name => name != "m_PersistentCalls" && name != "m_Calls")
                .ToArray();
            var entry = Entry.Match(line);
            if (entry.Success && entry.Groups[1].Value == Field.LastOrDefault())
            {
                Value = entry.Groups[2].Success ? Wording.Start(entry.Groups[2].Value, CodeRun.MaxLineLength) : "None";
            }
            (Severity, Note) = (finding?.Severity, Prose.Plain(finding?.Title ?? ""));
        }

        /// <summary>The names of the GameObjects, from the root down.</summary>
        public string[] Hierarchy { get; }

        /// <summary>Empty if the line is about the GameObject itself.</summary>
        public string Component { get; }

        /// <summary>The path to the field, without the steps that the Inspector hides in a UnityEvent.</summary>
        public string[] Field { get; }

        /// <summary>Empty unless it is a number, plain text or no reference.</summary>
        public string Value { get; } = "";

        /// <summary>Null for evidence.</summary>
        public string Severity { get; }

        public string Note { get; }
    }
}
