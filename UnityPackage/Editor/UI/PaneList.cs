using System;
using Linesman.Core;
using UnityEngine;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>
    /// Rows of one height, which keep their scroll position through a reload and while they are hidden.
    /// Unity's own view data cannot do that: it is applied before the rows have come back.
    /// </summary>
    internal abstract class PaneList : ListView
    {
        readonly ScrollState state;
        readonly ScrollView scroll;
        readonly int contextRows;
        int focus;
        bool mustReveal;

        // While rows and layout disagree, Unity moves the scroll bar by itself.
        bool isSettling = true;
        bool isRefreshing;

        /// <param name="contextRows">If fewer are in view around the row in question, it is moved to the middle.</param>
        protected PaneList(ScrollState state, int rowHeight, int contextRows)
        {
            (this.state, this.contextRows) = (state, contextRows);
            fixedItemHeight = rowHeight;
            itemsSource = Array.Empty<byte>();
            scroll = this.Q<ScrollView>();
            scroll.verticalScroller.valueChanged += offset =>
            {
                if (!isSettling && CanScroll) state.Offset = offset;
            };
            scroll.contentViewport.RegisterCallback<GeometryChangedEvent>(change =>
            {
                mustReveal |= change.oldRect.HasArea() && IsInView(change.oldRect.height, margin: 0);
                Settle();
            });
            scroll.contentContainer.RegisterCallback<GeometryChangedEvent>(_ => Settle());
#if UNITY_2022_2_OR_NEWER
            selectionChanged += _ => NotifySelected();
            itemsChosen += _ => OnChosen();
#else
            onSelectionChange += _ => NotifySelected();
            onItemsChosen += _ => OnChosen();
#endif
        }

        protected Rect Viewport => scroll.contentViewport.layout;
        bool CanScroll => Viewport.HasArea() && itemsSource.Count > 0;

        protected abstract void OnSelected();

        /// <summary>Enter, or a double click.</summary>
        protected abstract void OnChosen();

        /// <summary>Binds the rows in view again. Rows are made from their index, so the items are only counted.</summary>
        protected void ShowRows(int count)
        {
            // Unity reports a selection that has lost rows as if the user had changed it.
            isRefreshing = isSettling = true;
            if (count != itemsSource.Count) itemsSource = new byte[count];
            RefreshItems();
            isRefreshing = false;
            Settle();
        }

        /// <summary>Brings a row into view, unless that was done for this place before.</summary>
        protected void Reveal(string place, int row)
        {
            focus = row;
            if (place == state.Place) return;
            (state.Place, mustReveal) = (place, true);
            Settle();
        }

        void NotifySelected()
        {
            if (!isRefreshing) OnSelected();
        }

        // Once now, so that no frame shows the wrong rows, and once more when the scroll bar has its new range.
        void Settle()
        {
            isSettling = true;
            Scroll();
            this.AfterLayout(() =>
            {
                Scroll();
                var isLaidOut = scroll.contentContainer.layout.height > (itemsSource.Count - 1) * fixedItemHeight;
                if (CanScroll && isLaidOut) isSettling = mustReveal = false;
            });
        }

        void Scroll()
        {
            if (!CanScroll) return;
            var (height, top) = (Viewport.height, focus * fixedItemHeight);
            if (mustReveal && !IsInView(height, contextRows * fixedItemHeight))
            {
                state.Offset = contextRows > 0
                    ? top - (int)((height / fixedItemHeight - 1) / 2) * fixedItemHeight
                    : Math.Min(top, Math.Max(state.Offset, top + fixedItemHeight - height));
            }
            state.Offset = Math.Max(0, Math.Min(state.Offset, itemsSource.Count * fixedItemHeight - height));
            scroll.scrollOffset = new Vector2(0, state.Offset);
        }

        bool IsInView(float height, float margin)
        {
            var top = focus * fixedItemHeight - state.Offset;
            return top >= margin && top + fixedItemHeight + margin <= height;
        }
    }
}
