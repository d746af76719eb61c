using System;
using System.Collections.Generic;

namespace Linesman.Core
{
    /// <summary>The source pane: a file's name over its lines, over one of its objects, or over a placeholder.</summary>
    internal sealed class SourcePage
    {
        public string Icon { get; set; }

        /// <summary>Empty if there is no file.</summary>
        public string Title { get; set; } = "";

        public IEnumerable<Command> Commands { get; set; } = Array.Empty<Command>();

        /// <summary>May be null, as may the three that follow, of which the first that is not is shown.</summary>
        public Placeholder Banner { get; set; }

        public ObjectPlace Object { get; set; }
        public Placeholder Placeholder { get; set; }
        public Listing Listing { get; set; }
    }
}
