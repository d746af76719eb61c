using System.Linq;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>A heading over paragraphs, hidden when there are none.</summary>
    internal sealed class Section : VisualElement
    {
        readonly PlainLabel heading;
        readonly ProseView paragraphs;

        public Section()
        {
            heading = this.Text("heading");
            Add(paragraphs = new ProseView());
        }

        public void Bind(string title, params string[] texts)
        {
            heading.Content = title;
            paragraphs.Bind(string.Join("\n", texts.Where(text => text != null)));
            this.SetShown(paragraphs.IsShown());
        }
    }
}
