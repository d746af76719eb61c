using System;
using Linesman.Core;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>Lines of code that scroll sideways behind their gutter. Only the lines in view exist as elements.</summary>
    internal sealed class ListingView : VisualElement
    {
        const int SpareColumns = 2;
        const float WheelStep = 18;

        readonly Lines lines;
        readonly Scroller sideways;
        Listing listing;

        public ListingView(ScrollState state)
        {
            lines = this.Append(new Lines(this, state), "source__lines");
            Add(sideways = new Scroller(0, 0, _ => lines.RefreshItems(), SliderDirection.Horizontal));
            sideways.SetShown(false);
            lines.Q<ScrollView>().contentViewport.RegisterCallback<GeometryChangedEvent>(change =>
            {
                if (change.newRect.width != change.oldRect.width) Fit(reveals: true);
            });
            RegisterCallback<WheelEvent>(wheel => sideways.value += wheel.delta.x * WheelStep, TrickleDown.TrickleDown);
        }

        /// <summary>Null shows no lines.</summary>
        public void Bind(Listing newListing)
        {
            if (newListing == listing) return;
            var isSamePlace = (newListing?.Place, newListing?.FocusColumns) == (listing?.Place, listing?.FocusColumns);
            listing = newListing;
            lines.Render();
            Fit(reveals: !isSamePlace);
        }

        void Fit(bool reveals)
        {
            var room = lines.CodeWidth;
            if (listing == null || !(room > 0)) return;
            var whole = Math.Max(room, (listing.Columns + SpareColumns) * CodeLineView.ColumnWidth);
            sideways.SetShown(whole > room);
            sideways.highValue = whole - room;
            sideways.Adjust(room / whole);
            if (!reveals) return;
            // Just far enough for the fault's end, and never past its start.
            var (start, end) = listing.FocusColumns;
            var columns = Math.Min(start, end + SpareColumns - (int)(room / CodeLineView.ColumnWidth));
            sideways.value = Math.Max(columns, 0) * CodeLineView.ColumnWidth;
        }

        sealed class Lines : PaneList
        {
            readonly ListingView view;

            public Lines(ListingView view, ScrollState state) : base(state, rowHeight: 18, contextRows: 2)
            {
                this.view = view;
                makeItem = () => new CodeLineView();
                bindItem = (row, index) =>
                {
                    // The list may bind a row between a change of file and its own refresh.
                    if (index >= (view.listing?.Count ?? 0)) return;
                    ((CodeLineView)row).Bind(view.listing.Line(index), view.sideways.value);
                };
            }

            public float CodeWidth => Viewport.width - CodeLineView.GutterWidth;

            public void Render()
            {
                ShowRows(view.listing?.Count ?? 0);
                if (view.listing != null) Reveal(view.listing.Place, view.listing.Focus);
            }

            protected override void OnSelected() => Tell(view.listing?.Select);
            protected override void OnChosen() => Tell(view.listing?.Open);

            void Tell(Action<int> listener)
            {
                if (selectedIndex >= 0) listener?.Invoke(selectedIndex);
            }
        }
    }
}
