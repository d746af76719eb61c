using System.Linq;
using Linesman.Core;
using UnityEditor;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>The object, component and field that a line of an asset is about, the last of them flagged.</summary>
    internal sealed class ObjectView : ScrollView
    {
        const string Step = " \u203A ";

        public void Bind(ObjectPlace place)
        {
            var field = string.Join(Step, place.Field.Select(ObjectNames.NicifyVariableName));
            var rows = new (string Label, string Icon, string Text)[]
            {
                ("Object", Icons.GameObject, string.Join(Step, place.Hierarchy)),
                ("Component", Icons.Script, ObjectNames.NicifyVariableName(place.Component)),
                ("Field", null, field),
                ("Value", null, place.Value),
            }.Where(row => row.Text != "").ToArray();
            var flagged = rows.LastOrDefault(row => row.Label != "Value").Label;
            this.Fill(rows, (Row view, (string Label, string Icon, string Text) row) =>
                view.Bind(row.Label, row.Icon, row.Text, row.Label == flagged ? place : null));
        }

        sealed class Row : VisualElement
        {
            readonly IconView mark;
            readonly PlainLabel label;
            readonly IconView icon;
            readonly PlainLabel text;
            readonly PlainLabel note;

            public Row()
            {
                AddToClassList("object-row");
                this.Box("code-line__mark").Add(mark = new IconView());
                label = this.Text("object-row__label");
                this.Box("object-row__icon").Add(icon = new IconView());
                text = this.Text("object-row__text");
                note = this.Text("code-line__note");
            }

            /// <param name="flagged">Null unless this is the row in question.</param>
            public void Bind(string labelText, string iconName, string content, ObjectPlace flagged)
            {
                EnableInClassList("flagged-line", flagged != null);
                mark.Bind(Icons.OfSeverity(flagged?.Severity));
                label.Content = labelText;
                icon.Bind(iconName);
                text.Content = content;
                text.SetVariant("underline", flagged?.Severity);
                note.Bind(flagged?.Note);
                note.SetVariant("severity", flagged?.Severity);
            }
        }
    }
}
