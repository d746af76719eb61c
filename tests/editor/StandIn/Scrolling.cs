// UI Toolkit's scroll bars and scroll views.

using System;

namespace UnityEngine.UIElements
{
    public enum SliderDirection { Horizontal, Vertical }

    public class Scroller : VisualElement
    {
        readonly Part dragger;
        readonly bool isVertical;
        float current;
        float high;
        float share = 1;

        public Scroller(float lowValue, float highValue, Action<float> valueChanged, SliderDirection direction)
        {
            (high, isVertical) = (highValue, direction == SliderDirection.Vertical);
            this.valueChanged = valueChanged;
            AddToClassList(isVertical ? "unity-scroller--vertical" : "unity-scroller--horizontal");
            dragger = AddPart("unity-base-slider__dragger");
        }

        public event Action<float> valueChanged;

        public float value
        {
            get => current;
            set
            {
                var before = current;
                current = Math.Clamp(value, 0, high);
                Adjust(share);
                if (current != before) valueChanged?.Invoke(current);
            }
        }

        /// <summary>Lowering it drags the value along, which is reported as any other change is.</summary>
        public float highValue
        {
            get => high;
            set
            {
                high = value;
                this.value = current;
            }
        }

        public void Adjust(float factor)
        {
            share = factor;
            var length = (int)Math.Clamp(100 * share, 8, 100);
            var start = high > 0 ? (int)((100 - length) * current / high) : 0;
            dragger.style.Other = isVertical ? $"top: {start}%; height: {length}%" : $"left: {start}%; width: {length}%";
        }
    }

    public class ScrollView : VisualElement
    {
        public ScrollView()
        {
            AddToClassList("unity-scroll-view");
            contentViewport = AddPart("unity-scroll-view__content-viewport");
            contentContainer = contentViewport.AddPart("unity-scroll-view__content-container");
            var scroller = new Scroller(0, 0, offset => contentContainer.Scrolled = offset, SliderDirection.Vertical);
            verticalScroller = AddPart(scroller, "unity-scroll-view__vertical-scroller");
            verticalScroller.style.display = DisplayStyle.None;
            contentViewport.RegisterCallback<GeometryChangedEvent>(_ => UpdateScroller());
            contentContainer.RegisterCallback<GeometryChangedEvent>(_ => UpdateScroller());
        }

        public override VisualElement contentContainer { get; }
        public VisualElement contentViewport { get; }
        public Scroller verticalScroller { get; }

        /// <summary>It goes no further than the last layout allows.</summary>
        public Vector2 scrollOffset
        {
            get => new Vector2(0, verticalScroller.value);
            set => verticalScroller.value = value.y;
        }

        void UpdateScroller()
        {
            var (room, whole) = (contentViewport.layout.height, contentContainer.layout.height);
            verticalScroller.highValue = Math.Max(0, whole - room);
            verticalScroller.Adjust(whole > room ? room / whole : 1);
            verticalScroller.style.display = whole > room ? DisplayStyle.Flex : DisplayStyle.None;
        }
    }
}
