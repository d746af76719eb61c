using System.Collections.Generic;

namespace Linesman.Core
{
    /// <summary>A numbered line of code, with what its gutter and its end say.</summary>
    internal sealed class CodeLine
    {
        public CodeLine(int number, List<CodeRun> runs) => (Number, Runs) = (number, runs);

        public CodeLine(DiffLine line) : this(line.Sign == "+" ? 0 : line.Line, CodeRun.Split(line.Text)) =>
            (Sign, Change) = (line.Sign, line.Change);

        /// <summary>0 for a line that a diff adds, since the others are numbered as the file is now.</summary>
        public int Number { get; }
        public List<CodeRun> Runs { get; }
        public string Sign { get; } = "";

        /// <summary>A diff's word for the line, or "altered" for a line of the change under review. May be null.</summary>
        public string Change { get; set; }

        /// <summary>Of what is wrong on the line, or null.</summary>
        public string Severity { get; set; }

        public string Note { get; set; } = "";

        /// <summary>Whether it is the line in question.</summary>
        public bool IsFlagged { get; set; }
    }
}
