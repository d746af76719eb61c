using System.Collections.Generic;
using System.Linq;
using Linesman.Core;
using UnityEngine;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>A text of any length. Only the lines in view exist as elements.</summary>
    internal sealed class TextList : ListView
    {
        readonly ScrollView scroll;

        public TextList()
        {
            scroll = this.Q<ScrollView>();
            AddToClassList("text-list");
            virtualizationMethod = CollectionVirtualizationMethod.DynamicHeight;
            selectionType = SelectionType.None;
            makeItem = () => new Row();
            bindItem = (row, index) => ((Row)row).Bind((TextLine)itemsSource[index]);
        }

        public void Bind(IEnumerable<TextLine> lines)
        {
            itemsSource = lines.ToList();
            // Before Unity 6000.0.41, RefreshItems passes over the rows that uneven heights have pushed out of view.
            Rebuild();
            scroll.scrollOffset = Vector2.zero;
        }

        sealed class Row : VisualElement
        {
            readonly PlainLabel heading;
            readonly ProseView prose;
            readonly CodeLineView code;

            public Row()
            {
                AddToClassList("text-list__row");
                heading = this.Text("heading");
                Add(prose = new ProseView());
                code = this.Append(new CodeLineView(), "text-list__code");
            }

            public void Bind(TextLine line)
            {
                heading.Bind(line.IsHeading ? line.Text : null);
                prose.Bind(line.IsHeading || line.Number > 0 ? null : line.Text);
                code.SetShown(line.Number > 0);
                if (line.Number > 0) code.Bind(new CodeLine(line.Number, CodeRun.Split(line.Text)));
            }
        }
    }
}
