using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using StandIn;

namespace UnityEngine.UIElements
{
    public enum CollectionVirtualizationMethod { FixedHeight, DynamicHeight }
    public enum SelectionType { None, Single, Multiple }

    /// <summary>Makes elements for the items in view and recycles them, with the habits of Unity 2022.3's.</summary>
    public class ListView : VisualElement
    {
        const int ExtraRows = 2;

        readonly ScrollView scroll;
        readonly List<int> boundIndices = new List<int>();
        readonly Dictionary<int, float> measured = new Dictionary<int, float>();
        readonly Stack<VisualElement> pool = new Stack<VisualElement>();
        List<int> selection = new List<int>();

        public ListView()
        {
            scroll = AddPart(new ScrollView(), "unity-collection-view__scroll-view");
            scroll.verticalScroller.valueChanged += _ => Fill();
            scroll.contentViewport.RegisterCallback<GeometryChangedEvent>(_ => Fill());
        }

        public event Action<IEnumerable<object>> selectionChanged;
        public event Action<IEnumerable<object>> itemsChosen;

        public IList itemsSource { get; set; }
        public Func<VisualElement> makeItem { get; set; }
        public Action<VisualElement, int> bindItem { get; set; }
        public float fixedItemHeight { get; set; } = 22;
        public CollectionVirtualizationMethod virtualizationMethod { get; set; }
        public SelectionType selectionType { get; set; } = SelectionType.Single;
        public int selectedIndex => selection.Count == 0 ? -1 : selection[0];
        public IEnumerable<int> selectedIndices => selection;

        bool IsUneven => virtualizationMethod == CollectionVirtualizationMethod.DynamicHeight;
        int Count => itemsSource?.Count ?? 0;
        float Room => scroll.contentViewport.layout.height;
        float Offset => scroll.scrollOffset.y;

        /// <summary>A row that uneven heights have pushed out of view is passed over, and keeps what it showed.</summary>
        public void RefreshItems()
        {
            Unity.CheckThread();
            if (selection.RemoveAll(index => index >= Count) > 0) selectionChanged?.Invoke(SelectedItems());
            for (var i = 0; i < boundIndices.Count; i++)
            {
                if (!scroll[i].IsHidden) boundIndices[i] = -1;
            }
            Fill();
        }

        public void Rebuild()
        {
            scroll.Clear();
            boundIndices.Clear();
            pool.Clear();
            measured.Clear();
            RefreshItems();
        }

        /// <summary>An item below the first in view is aligned by its bottom, so a tall one loses its top.</summary>
        public void ScrollToItem(int index)
        {
            if (index >= Count) return;
            var offset = Top(index) <= Offset ? Top(index) : Math.Max(Offset, Top(index + 1) - Room);
            scroll.scrollOffset = new Vector2(0, offset);
        }

        public VisualElement GetRootElementForIndex(int index) =>
            boundIndices.Contains(index) ? scroll[boundIndices.IndexOf(index)] : null;

        public void SetSelectionWithoutNotify(IEnumerable<int> indices)
        {
            selection = indices.Take(selectionType == SelectionType.Multiple ? Count : 1).ToList();
            Fill();
        }

        public void SetSelection(int index) => SetSelection(new[] { index });

        public void SetSelection(IEnumerable<int> indices)
        {
            SetSelectionWithoutNotify(indices);
            selectionChanged?.Invoke(SelectedItems());
        }

        /// <summary>Enter, or a double click.</summary>
        internal void Choose() => itemsChosen?.Invoke(SelectedItems());

        IEnumerable<object> SelectedItems() => selection.Select(index => itemsSource[index]);

        float Top(int index) =>
            index * fixedItemHeight + measured.Where(it => it.Key < index).Sum(it => it.Value - fixedItemHeight);

        void Fill()
        {
            var first = IsUneven ? 0 : Math.Min((int)(Offset / fixedItemHeight), Count);
            while (first < Count && Top(first + 1) <= Offset) first++;
            var wanted = Room > 0 ? Math.Min(Count - first, (int)(Room / fixedItemHeight) + ExtraRows) : 0;
            while (boundIndices.Count > wanted)
            {
                boundIndices.RemoveAt(boundIndices.Count - 1);
                pool.Push(scroll[boundIndices.Count]);
                scroll.RemoveAt(boundIndices.Count);
            }
            while (boundIndices.Count < wanted)
            {
                scroll.Add(pool.Count > 0 ? pool.Pop() : MakeRow(boundIndices.Count));
                boundIndices.Add(-1);
            }

            scroll.contentContainer.style.height = Top(Count);
            scroll.contentContainer.style.Other = $"padding-top: {(int)Top(first)}px";
            for (var i = 0; i < wanted; i++)
            {
                var (row, index) = (scroll[i], first + i);
                row.style.display = IsUneven && Top(index) >= Offset + Room ? DisplayStyle.None : DisplayStyle.Flex;
                row.EnableInClassList("unity-collection-view__item--selected", selection.Contains(index));
                if (boundIndices[i] != index) bindItem(row, boundIndices[i] = index);
            }
        }

        VisualElement MakeRow(int place)
        {
            var row = makeItem();
            row.AddToClassList("unity-collection-view__item");
            row.NominalHeight = fixedItemHeight;
            if (!IsUneven) row.style.height = fixedItemHeight;
            row.RegisterCallback<GeometryChangedEvent>(change =>
            {
                if (!IsUneven || row.Owner == null || change.newRect.height == 0) return;
                measured[boundIndices[place]] = change.newRect.height;
                Fill();
            });
            return row;
        }
    }
}
