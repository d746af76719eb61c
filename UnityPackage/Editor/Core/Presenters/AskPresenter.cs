using System;
using System.Collections.Generic;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>The Ask box and its answer.</summary>
    internal sealed class AskPresenter
    {
        const int HeadingLength = 80;

        readonly Session session;

        public AskPresenter(Session session) => this.session = session;

        public Answer Answer => Question.Answer;

        /// <summary>The question with what can be done about it, or null if there is none.</summary>
        public Placeholder Status
        {
            get
            {
                if (Question.Text == "") return null;
                if (Question.Notice != null) return Question.Notice;
                if (Question.IsPending)
                {
                    var progress = Question.Progress?.ToString() ?? "Starting";
                    return new Placeholder(Heading, progress, new Command("Stop", Question.Close));
                }
                var remark = Question.IsForRulesOnly ? "The model is switched off." : "";
                return new Placeholder(Heading, Question.Error?.ToString() ?? remark, Commands().ToArray());
            }
        }

        /// <summary>Whether a question waits for the model, or for the user's consent.</summary>
        public bool IsOpen => Question.IsPending || Question.Notice != null;

        Question Question => session.Question;

        string Heading
        {
            get
            {
                var line = Question.Text.Trim().Split('\r', '\n')[0];
                return line.Length <= HeadingLength ? line : Wording.Start(line, HeadingLength) + "\u2026";
            }
        }

        /// <param name="about">The path of the script that goes along with the question, or null.</param>
        public void Ask(string text, string about)
        {
            if (string.IsNullOrWhiteSpace(text)) return;
            if (about == null) Question.Ask(text);
            else Question.Ask(text, about);
        }

        /// <summary>The answer, then a snippet's findings and its improved code, then how it was made.</summary>
        public List<TextLine> Lines()
        {
            var lines = new List<TextLine>();
            AddText(lines, Answer.Text, isCode: false);
            foreach (var it in Answer.Review?.Findings ?? Array.Empty<Finding>())
            {
                var kind = it.IsModels ? $"{it.Severity}, from the model" : it.Severity;
                lines.Add(new TextLine($"Line {it.Line} ({kind}): {it.Title}. {it.Message} {it.Suggestion}"));
            }
            if (Answer.ImprovedCode != null)
            {
                lines.Add(new TextLine("Improved code:"));
                AddText(lines, Answer.ImprovedCode, isCode: true);
            }
            var steps = Answer.Trace.Concat<object>(Answer.ToolCalls)
                .Append(Answer.Model.Name == null ? null : Answer.Model);
            lines.AddRange(TextLine.Section("How this answer was made", steps));
            return lines;
        }

        static void AddText(List<TextLine> lines, string text, bool isCode)
        {
            var (number, hasFences) = (0, !isCode);
            foreach (var line in text.TrimEnd().Split('\n').Select(line => line.TrimEnd('\r')))
            {
                if (hasFences && line.TrimStart().StartsWith("```", StringComparison.Ordinal))
                {
                    (isCode, number) = (!isCode, 0);
                }
                else
                {
                    lines.Add(new TextLine(line, isCode ? ++number : 0));
                }
            }
        }

        IEnumerable<Command> Commands()
        {
            if (Answer != null) yield return new Command("Copy answer", () => session.Host.Copy(Answer.Text));
            if (Answer?.ImprovedCode != null)
            {
                yield return new Command("Copy code", () => session.Host.Copy(Answer.ImprovedCode));
            }
            yield return new Command("Ask again", Question.Repeat);
            yield return new Command("Close", Question.Close);
        }
    }
}
