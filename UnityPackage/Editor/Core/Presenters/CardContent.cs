using System;
using System.Collections.Generic;

namespace Linesman.Core
{
    /// <summary>The detail pane: what can be done about the selection, and then what is known of it.</summary>
    internal sealed class CardContent
    {
        /// <summary>The same for as long as the card is about the same thing.</summary>
        public string Key { get; set; } = "";

        public IEnumerable<Command> Actions { get; set; } = Array.Empty<Command>();

        /// <summary>Why some of the actions are disabled, or null.</summary>
        public string Obstacle { get; set; }

        public string Icon { get; set; }
        public string Title { get; set; } = "";

        /// <summary>A line of small print, such as the severity and the rule.</summary>
        public string Facts { get; set; } = "";

        /// <summary>Text of the project's own, such as an exception's message, in which a backtick is a backtick.</summary>
        public string Quote { get; set; } = "";

        /// <summary>This and the other texts are <see cref="Prose"/>.</summary>
        public string Message { get; set; } = "";

        public string Suggestion { get; set; } = "";
        public IEnumerable<Command> Switches { get; set; } = Array.Empty<Command>();

        /// <summary>Each goes to a place, which its hint tells of.</summary>
        public IEnumerable<Command> Links { get; set; } = Array.Empty<Command>();

        public (string Heading, string[] Texts)[] Sections { get; set; } = Array.Empty<(string, string[])>();

        /// <summary>Null if there is no fix.</summary>
        public FixPreview Fix { get; set; }

        /// <summary>Folded at first. The text is empty if there is none.</summary>
        public (string Heading, string Text) Background { get; set; } = ("", "");

        public static Command Link(Evidence place, Action<Evidence> follow)
        {
            var where = !string.IsNullOrEmpty(place.Object?.Path) ? $": {place.Object.Path}"
                : place.Line > 1 || DiskPath.IsScript(place.Path) ? $":{place.Line}"
                : "";
            return new Command(DiskPath.Name(place.Path) + where, () => follow(place)) { Hint = place.Note };
        }
    }
}
