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
            lines.Fill(diff.Lines, (CodeLineView view, DiffLine line) => view.Bind(new CodeLine(line)));
        }
    }
}
