using System.Collections.Generic;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>A line of a long text, such as an answer: a heading, prose, or code with its number.</summary>
    internal sealed class TextLine
    {
        public TextLine(string text, int number = 0) => (Text, Number) = (text, number);

        public string Text { get; }

        /// <summary>0 unless it is code.</summary>
        public int Number { get; }

        public bool IsHeading { get; private set; }

        /// <summary>Nothing if there are no lines.</summary>
        public static IEnumerable<TextLine> Section(string heading, IEnumerable<object> lines)
        {
            var made = lines.Where(line => line != null).Select(line => new TextLine(line.ToString())).ToArray();
            return made.Length == 0 ? made : made.Prepend(new TextLine(heading) { IsHeading = true });
        }
    }
}
