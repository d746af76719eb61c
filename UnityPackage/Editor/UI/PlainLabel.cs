using Linesman.Core;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>A label whose text is only ever text.</summary>
    internal sealed class PlainLabel : Label
    {
        // One label cannot draw much more.
        const int MaxLength = 4000;

        public PlainLabel()
        {
            enableRichText = false;
#if UNITY_2022_3_OR_NEWER
            parseEscapeSequences = false;
#endif
        }

        public string Content
        {
            set => text = Wording.Literal(value.Length > MaxLength ? Wording.Start(value, MaxLength) + "\u2026" : value);
        }

        /// <summary>Null or empty hides the label.</summary>
        public void Bind(string content)
        {
            Content = content ?? "";
            this.SetShown(text != "");
        }
    }
}
