using System;

namespace Linesman.Core
{
    /// <summary>The user's splitters and scroll bars in a tab. Unity serializes it, hence the fields.</summary>
    [Serializable]
    internal sealed class PanesState
    {
        // The share of its split view that the list or the card takes, in each of the three arrangements.
        public float[] ListShares = { 0.28f, 0.22f, 0.21f };
        public float[] CardShares = { 0.45f, 0.45f, 0.56f };

        public ScrollState List = new ScrollState();
        public ScrollState Source = new ScrollState();
    }

    [Serializable]
    internal sealed class ScrollState
    {
        /// <summary>What was last brought into view. The user may have scrolled away from it since.</summary>
        public string Place = "";

        public float Offset;
    }
}
