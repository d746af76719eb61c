using System;
using Linesman.Core;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>
    /// Paragraphs whose code is styled as code. Rich text has no way to a monospace font, and would let a
    /// project's text act as markup, so a paragraph with code is a label for each word.
    /// </summary>
    internal sealed class ProseView : VisualElement
    {
        const int MaxStyledLength = 2000;

        string shown;

        public ProseView() => this.SetShown(false);

        /// <summary>Null or empty hides it.</summary>
        public void Bind(string text)
        {
            if (text == shown) return;
            shown = text;
            Clear();
            foreach (var line in (text ?? "").Split(new[] { '\n' }, StringSplitOptions.RemoveEmptyEntries))
            {
                var plain = Prose.Plain(line);
                var isStyled = plain != line && line.Length <= MaxStyledLength;
                var paragraph = isStyled ? Styled(line) : this.Text("paragraph", plain);
                paragraph.EnableInClassList("paragraph--later", childCount > 1);
            }
            this.SetShown(childCount > 0);
        }

        VisualElement Styled(string line)
        {
            var paragraph = this.Box("paragraph");
            paragraph.AddToClassList("words");
            foreach (var pieces in Prose.Words(line))
            {
                var parent = pieces.Count == 1 ? paragraph : paragraph.Box("word");
                foreach (var (text, isCode) in pieces)
                {
                    var label = parent.Text(pieces.Count == 1 ? "word" : "word__piece", text);
                    if (!isCode) continue;
                    label.AddToClassList("code");
                    Theme.UseMonospace(label);
                }
            }
            return paragraph;
        }
    }
}
