using System.Collections.Generic;

namespace Linesman.Core
{
    /// <summary>What a verdict left out, and how it was reached.</summary>
    internal interface IDetails
    {
        /// <summary>Such as "1 not reviewed, 2 warnings". Empty if the verdict comes with none.</summary>
        string Caveats { get; }

        /// <summary>Whether there are no rows to show, but something here that the user should read.</summary>
        bool LeadsWithDetails { get; }

        IEnumerable<TextLine> Details { get; }
    }
}
