using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.UIElements;

namespace StandIn
{
    /// <summary>Lays out a window, and tells its elements where they are, as often as that changes them.</summary>
    internal static class Panel
    {
        // Unity logs an error after as many.
        const int MaxPasses = 10;

        public static bool IsDirty { get; set; }

        /// <summary>
        /// Gives the boxes of <see cref="VisualElement.Visible"/>, in that order. Without one, each element is as
        /// large as the one around it, unless it has a size of its own.
        /// </summary>
        public static Func<VisualElement, Vector2, IEnumerable<Rect>> Engine { get; set; }

        public static void Change<T>(ref T field, T value)
        {
            IsDirty |= !EqualityComparer<T>.Default.Equals(field, value);
            field = value;
        }

        public static void Update(VisualElement root, Vector2 size)
        {
            for (var pass = 0; IsDirty || !root.layout.size.Equals(size); pass++)
            {
                if (pass == MaxPasses) throw new InvalidOperationException("The layout does not settle.");
                IsDirty = false;
                var changes = new List<(VisualElement Element, Rect Before)>();
                Place(root, size, isHidden: false, Engine?.Invoke(root, size).GetEnumerator(), changes);
                foreach (var (element, before) in changes)
                {
                    element.Send(new GeometryChangedEvent { oldRect = before, newRect = element.layout });
                }
            }
        }

        // Yoga gives a size of zero to all that is inside a hidden element, and each of them hears of it.
        static void Place(
            VisualElement element, Vector2 room, bool isHidden, IEnumerator<Rect> boxes,
            List<(VisualElement, Rect)> changes)
        {
            isHidden |= element.IsHidden;
            var before = element.layout;
            if (isHidden && before.width == 0 && before.height == 0) return;
            element.layout = isHidden ? default
                : boxes?.MoveNext() == true ? boxes.Current
                : new Rect(0, 0, element.style.width ?? room.x, element.style.height ?? element.NominalHeight ?? room.y);
            foreach (var part in element.Parts) Place(part, element.layout.size, isHidden, boxes, changes);
            var isResized = before.width != element.layout.width || before.height != element.layout.height;
            if (isResized) changes.Add((element, before));
        }
    }
}
