using System.Linq;
using Linesman.Core;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    internal sealed class FileDiffView : VisualElement
    {
        readonly PlainLabel path;
        readonly VisualElement lines;

        public FileDiffView()
        {
            path = this.Text("dim");
            lines = this.Box("diff");
        }

        public void Bind(FileDiff diff, bool isNamed)
        {
            path.Content = diff.Path;
            path.SetShown(isNamed);
            var code = diff.Lines.Select(line => new CodeLine(line)).ToArray();
            // The pane is narrow, so the indentation that all lines share is left out.
            var indent = code.Where(line => line.Runs.Count > 0).Min(line => (int?)line.Runs[0].Gap) ?? 0;
            lines.Fill(code, (CodeLineView view, CodeLine line) => view.Bind(line, indent * CodeLineView.ColumnWidth));
        }
    }
}
