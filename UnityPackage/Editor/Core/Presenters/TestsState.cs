using System;
using System.Collections.Generic;

namespace Linesman.Core
{
    /// <summary>The user's place in the Tests tab. Unity serializes it with the window, hence the fields.</summary>
    [Serializable]
    internal sealed class TestsState
    {
        /// <summary>An index into the tab's choice of modes.</summary>
        public int Modes;

        public string Filter = "";

        /// <summary>A <see cref="Problem.Key"/>, a test's name or a status. May be empty.</summary>
        public string Selected = "";

        /// <summary>The statuses whose tests are folded away.</summary>
        public List<string> FoldedStatuses = new List<string>();

        public PanesState Panes = new PanesState();
    }
}
