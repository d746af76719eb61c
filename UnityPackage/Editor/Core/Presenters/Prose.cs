using System.Collections.Generic;
using System.Text.RegularExpressions;

namespace Linesman.Core
{
    /// <summary>Text with code in backticks, as the rules and models write it.</summary>
    internal static class Prose
    {
        // A backtick without a partner stays, and so does the one in a name such as List`1.
        static readonly Regex Code = new Regex("(?<![A-Za-z0-9`])`([^`\n]+)`(?![0-9`])");

        /// <summary>For where one style must do, such as a row or a tooltip.</summary>
        public static string Plain(string text) => text.IndexOf('`') < 0 ? text : Code.Replace(text, "$1");

        /// <summary>A line's words. A word has several pieces where code touches other text, as in `Update`'s.</summary>
        public static List<List<(string Text, bool IsCode)>> Words(string line)
        {
            var words = new List<List<(string, bool)>> { new List<(string, bool)>() };
            var parts = Code.Split(line);
            for (var i = 0; i < parts.Length; i++)
            {
                var isCode = i % 2 == 1;
                var pieces = isCode ? new[] { parts[i] } : parts[i].Split(' ');
                for (var j = 0; j < pieces.Length; j++)
                {
                    if (j > 0) words.Add(new List<(string, bool)>());
                    if (pieces[j] != "") words[words.Count - 1].Add((pieces[j], isCode));
                }
            }
            words.RemoveAll(word => word.Count == 0);
            return words;
        }
    }
}
