using Linesman.Core;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>A numbered line of code with a mark in its gutter. One label for each run, so no markup.</summary>
    internal sealed class CodeLineView : VisualElement
    {
        /// <summary>Roboto Mono's advance at the style sheet's 12 pixels.</summary>
        public const float ColumnWidth = 7.2f;

        /// <summary>The mark and the number, as the style sheet has them.</summary>
        public const float GutterWidth = 60;

        readonly IconView icon;
        readonly PlainLabel sign;
        readonly PlainLabel number;
        readonly VisualElement runs;
        readonly PlainLabel note;

        public CodeLineView()
        {
            AddToClassList("code-line");
            var mark = this.Box("code-line__mark");
            mark.Add(icon = new IconView());
            sign = mark.Text("code-line__sign");
            number = this.Text("code-line__number");
            var code = this.Box("code-line__code");
            runs = code.Box("code-line__runs");
            note = code.Text("code-line__note");
            Theme.UseMonospace(number);
            Theme.UseMonospace(runs);
        }

        /// <param name="scroll">How many pixels of the code have moved out to the left.</param>
        public void Bind(CodeLine line, float scroll = 0)
        {
            this.SetVariant("change", line.Change);
            EnableInClassList("flagged-line", line.IsFlagged);
            icon.Bind(Icons.OfSeverity(line.Severity));
            sign.Bind(line.Sign);
            number.Content = line.Number == 0 ? "" : line.Number.ToString();
            note.Bind(line.Note);
            note.SetVariant("severity", line.Severity);
            runs.style.marginLeft = -scroll;
            var isUnderlined = false;
            runs.Fill(line.Runs, (PlainLabel label, CodeRun run) =>
            {
                label.AddToClassList("run");
                label.Content = run.Text;
                label.SetVariant("token", run.Kind);
                label.SetVariant("underline", run.Severity);
                // The underline is a border, which passes under padding but not under a margin.
                var isJoined = isUnderlined && run.Severity != null;
                label.style.paddingLeft = isJoined ? run.Gap * ColumnWidth : 0;
                label.style.marginLeft = isJoined ? 0 : run.Gap * ColumnWidth;
                isUnderlined = run.Severity != null;
            });
        }
    }
}
