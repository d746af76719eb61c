using System;
using System.Collections.Generic;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>Lines of code, made as they come into view. Other content is another listing.</summary>
    internal sealed class Listing
    {
        /// <param name="place">What is in question. The pane scrolls only when it changes.</param>
        public Listing(string place, IReadOnlyCollection<string> texts, Func<int, CodeLine> line)
        {
            (Place, Count, Line) = (place, texts.Count, line);
            Columns = texts.Select(CodeRun.Width).DefaultIfEmpty().Max();
        }

        public string Place { get; }
        public int Count { get; }

        /// <summary>The width of the longest line.</summary>
        public int Columns { get; }

        public Func<int, CodeLine> Line { get; }

        /// <summary>The index of the line to bring into view.</summary>
        public int Focus { get; set; }

        /// <summary>The columns of that line to bring into view, from 0.</summary>
        public (int Start, int End) FocusColumns { get; set; }

        /// <summary>A click on a line, by its index. May be null.</summary>
        public Action<int> Select { get; set; }

        /// <summary>A double click on a line, by its index. May be null.</summary>
        public Action<int> Open { get; set; }

        public static Listing Of(string place, SourceView source, int focusLine, Func<SourceLine, int, CodeLine> line) =>
            new Listing(
                $"{place}:{focusLine}",
                Array.ConvertAll(source.Lines, each => each.Text),
                index => line(source.Lines[index], source.FirstLine + index))
            {
                Focus = focusLine - source.FirstLine,
            };
    }
}
