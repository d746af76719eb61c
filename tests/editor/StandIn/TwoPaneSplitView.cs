using System;

namespace UnityEngine.UIElements
{
    public enum TwoPaneSplitViewOrientation { Horizontal, Vertical }

    /// <summary>Like Unity 2022.3's, it sizes its panes after its first layout.</summary>
    public class TwoPaneSplitView : VisualElement
    {
        /// <summary>Stands for the panes' own minimum sizes.</summary>
        internal const float MinPaneSize = 40;

        readonly int fixedPaneIndex;
        readonly bool isVertical;
        float? size;

        public TwoPaneSplitView(int fixedPaneIndex, float fixedPaneSize, TwoPaneSplitViewOrientation orientation)
        {
            (this.fixedPaneIndex, isVertical) = (fixedPaneIndex, orientation == TwoPaneSplitViewOrientation.Vertical);
            AddToClassList("unity-two-pane-split-view");
            AddToClassList(isVertical ? "unity-two-pane-split-view--vertical" : "unity-two-pane-split-view--horizontal");
            RegisterCallback<GeometryChangedEvent>(_ =>
            {
                if (size != null) return;
                if (childCount != 2) throw new InvalidOperationException("TwoPaneSplitView needs exactly 2 children.");
                this[fixedPaneIndex].style.Other = "flex-grow: 0; flex-shrink: 0";
                this[1 - fixedPaneIndex].style.Other = "flex-grow: 1; flex-shrink: 0; flex-basis: 0";
                this[1].AddToClassList(isVertical ? "dragline--above" : "dragline--before");
                Drag(fixedPaneSize);
                RegisterCallback<GeometryChangedEvent>(OnResized);
            });
        }

        internal float FixedPaneSize => size ?? 0;

        internal void Drag(float fixedPaneSize)
        {
            size = fixedPaneSize;
            if (isVertical) this[fixedPaneIndex].style.height = size;
            else this[fixedPaneIndex].style.width = size;
        }

        // It asks only whether it is hidden itself. Hidden with an element around it, it shrinks its pane for good.
        void OnResized(GeometryChangedEvent change)
        {
            var room = (isVertical ? layout.height : layout.width) - MinPaneSize;
            if (!IsHidden && room < size) Drag(Math.Max(room, MinPaneSize));
        }
    }
}
