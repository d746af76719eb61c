using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Linesman.Core
{
    /// <summary>
    /// A stretch of a line in one style. It has no blanks at its ends, because Unity versions differ
    /// in whether they measure or even keep those; the blanks before it are a count instead.
    /// </summary>
    internal sealed class CodeRun
    {
        public const int MaxLineLength = 1000;
        const int TabWidth = 4;
        const char NoBreakSpace = '\u00A0';

        readonly StringBuilder text = new StringBuilder();

        CodeRun(int gap, string kind, string severity) => (Gap, Kind, Severity) = (gap, kind, severity);

        /// <summary>Blank columns since the previous run.</summary>
        public int Gap { get; }

        public string Text => text.ToString();

        /// <summary>The token's kind, or null for plain text.</summary>
        public string Kind { get; }

        /// <summary>Of the worst finding that covers the run, or null.</summary>
        public string Severity { get; }

        public static List<CodeRun> Split(string plainText) =>
            Split(new SourceLine { Text = plainText, Tokens = Array.Empty<Token>() }, 1, Array.Empty<Finding>());

        public static List<CodeRun> Split(SourceLine line, int number, IEnumerable<Finding> findings)
        {
            var length = Wording.Start(line.Text, MaxLineLength).Length;
            var kinds = new string[length];
            foreach (var token in line.Tokens) Paint(kinds, token.Column, token.EndColumn, token.Kind);
            var severities = new string[length];
            var here = findings.Where(finding => finding.Line <= number && number <= finding.EndLine);
            foreach (var finding in here.OrderByDescending(finding => Severities.Rank(finding.Severity)))
            {
                var start = finding.Line == number ? finding.Column : 1;
                Paint(severities, start, finding.EndLine == number ? finding.EndColumn : length + 1, finding.Severity);
            }

            var runs = Join(line.Text, kinds, severities);
            if (length < line.Text.Length) runs.Add(new CodeRun(1, "comment", null).Append(0, '\u2026'));
            return runs;
        }

        /// <summary>How many columns a line takes, if its tabs are at its start.</summary>
        public static int Width(string text)
        {
            var tabs = 0;
            while (tabs < text.Length && text[tabs] == '\t') tabs++;
            return Math.Min(text.Length, MaxLineLength) + tabs * (TabWidth - 1);
        }

        /// <summary>The columns that a finding takes on its first line, from 0.</summary>
        public static (int Start, int End) Columns(string text, Finding finding)
        {
            int Before(int column) => Width(text.Substring(0, Math.Clamp(column - 1, 0, text.Length)));
            return (Before(finding.Column), finding.EndLine == finding.Line ? Before(finding.EndColumn) : Width(text));
        }

        static void Paint(string[] styles, int column, int endColumn, string style)
        {
            for (var i = column - 1; i < Math.Min(endColumn - 1, styles.Length); i++) styles[i] = style;
        }

        static List<CodeRun> Join(string text, string[] kinds, string[] severities)
        {
            var runs = new List<CodeRun>();
            var (column, gap) = (0, 0);
            for (var i = 0; i < kinds.Length; i++)
            {
                var width = text[i] == '\t' ? TabWidth - column % TabWidth : 1;
                column += width;
                if (char.IsWhiteSpace(text[i]))
                {
                    gap += width;
                    continue;
                }
                var last = runs.LastOrDefault();
                if (last != null && last.Kind == kinds[i] && last.Severity == severities[i]) last.Append(gap, text[i]);
                else runs.Add(new CodeRun(gap, kinds[i], severities[i]).Append(0, text[i]));
                gap = 0;
            }
            return runs;
        }

        // Only the last of several blanks is a plain space: a long line can wrap there, and none collapse.
        CodeRun Append(int blanks, char character)
        {
            if (blanks > 0) text.Append(NoBreakSpace, blanks - 1).Append(' ');
            text.Append(character);
            return this;
        }
    }
}
