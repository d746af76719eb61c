// UI Toolkit's tree, inline styles and scheduler.

using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;

namespace UnityEngine.UIElements
{
    public enum DisplayStyle { Flex, None }

    public sealed class StyleSheet : Object { }

    public struct FontDefinition
    {
        internal Font Font { get; private set; }

        public static FontDefinition FromFont(Font font) => new FontDefinition { Font = font };
    }

    public sealed class Style
    {
        (DisplayStyle? Display, float? Width, float? Height, float? MarginLeft, float? PaddingLeft) set;

        public DisplayStyle? display { get => set.Display; set => Panel.Change(ref set.Display, value); }
        public float? width { get => set.Width; set => Panel.Change(ref set.Width, value); }
        public float? height { get => set.Height; set => Panel.Change(ref set.Height, value); }
        public float? marginLeft { get => set.MarginLeft; set => Panel.Change(ref set.MarginLeft, value); }
        public float? paddingLeft { get => set.PaddingLeft; set => Panel.Change(ref set.PaddingLeft, value); }
        public Texture2D backgroundImage { get; set; }
        public FontDefinition unityFontDefinition { get; set; }

        /// <summary>What one of Unity's own controls sets beside these, as USS declarations.</summary>
        internal string Other { get; set; }
    }

    public sealed class Scheduled
    {
        internal Action Run { get; set; }
        internal bool Repeats { get; private set; }

        public void Every(long intervalMs) => Repeats = true;
        public Scheduled StartingIn(long delayMs) => this;
    }

    public sealed class Scheduler
    {
        public Scheduled Execute(Action action)
        {
            var item = new Scheduled { Run = action };
            Unity.Scheduled.Add(item);
            return item;
        }
    }

    public sealed class FocusController
    {
        /// <summary>A search field stands for the text field inside it.</summary>
        public VisualElement focusedElement =>
            Unity.Focused?.Owner is UnityEditor.UIElements.ToolbarSearchField search ? search : Unity.Focused;
    }

    public struct UQueryBuilder
    {
        internal IEnumerable<VisualElement> Found { get; set; }

        public List<VisualElement> ToList() => Found.ToList();
    }

    public sealed class IPanel
    {
        public VisualElement Pick(Vector2 point)
        {
            Unity.LayOut();
            return Unity.Window.rootVisualElement;
        }
    }

    public class VisualElement
    {
        readonly List<string> classes = new List<string>();
        readonly List<Delegate> callbacks = new List<Delegate>();
        bool isEnabled = true;

        public string name { get; set; }
        public string tooltip { get; set; }
        public bool focusable { get; set; }
        public int tabIndex { get; set; }
        public Style style { get; } = new Style();
        public List<StyleSheet> styleSheets { get; } = new List<StyleSheet>();
        public Scheduler schedule => new Scheduler();
        public FocusController focusController => new FocusController();
        public virtual VisualElement contentContainer => this;
        public int childCount => contentContainer.Parts.Count;
        public bool enabledInHierarchy => isEnabled && Owner?.enabledInHierarchy != false;

        /// <summary>The element that it was added to, which may have put it in a container of its own.</summary>
        public VisualElement parent { get; private set; }

        /// <summary>Relative to the element around it. Empty until laid out, and while it is hidden.</summary>
        public Rect layout { get; internal set; }

        public Rect worldBound => new Rect(
            layout.position + (Owner?.worldBound.position ?? Vector2.zero) - new Vector2(0, Scrolled), layout.size);

        /// <summary>The element that holds it in the tree that is laid out.</summary>
        internal VisualElement Owner { get; private set; }

        internal List<VisualElement> Parts { get; } = new List<VisualElement>();
        internal bool IsHidden => style.display == DisplayStyle.None;

        /// <summary>How far up a scroll view has moved it.</summary>
        internal float Scrolled { get; set; }

        /// <summary>Its height when no layout engine is there to measure it. Null for that of its owner.</summary>
        internal float? NominalHeight { get; set; }

        internal virtual string DrawnText => null;
        internal virtual bool IsChecked => false;
        internal bool IsDisabled => !isEnabled;

        public VisualElement this[int index] => contentContainer.Parts[index];

        public void Add(VisualElement child) => Insert(childCount, child);

        public void Insert(int index, VisualElement child)
        {
            contentContainer.InsertPart(index, child);
            child.parent = this;
        }

        public void RemoveAt(int index) => this[index].RemoveFromHierarchy();

        public void Clear()
        {
            while (childCount > 0) RemoveAt(childCount - 1);
        }

        public void RemoveFromHierarchy()
        {
            Owner?.Parts.Remove(this);
            Owner = parent = null;
            Panel.IsDirty = true;
        }

        public IEnumerable<string> GetClasses() => classes;
        public bool ClassListContains(string className) => classes.Contains(className);
        public void AddToClassList(string className) => EnableInClassList(className, true);
        public void RemoveFromClassList(string className) => EnableInClassList(className, false);

        public void EnableInClassList(string className, bool enable)
        {
            if (enable == classes.Contains(className)) return;
            if (enable) classes.Add(className);
            else classes.Remove(className);
            Panel.IsDirty = true;
        }

        public void SetEnabled(bool value) => isEnabled = value;
        public void Focus() => Unity.Focused = this;
        public T Q<T>() where T : VisualElement => Visible().OfType<T>().FirstOrDefault();

        public UQueryBuilder Query(string className) =>
            new UQueryBuilder { Found = Visible().Where(element => element.ClassListContains(className)) };

        public IPanel panel => Unity.Window == null ? null : new IPanel();

        public void RegisterCallback<T>(Action<T> callback, TrickleDown phase = default) where T : EventBase =>
            callbacks.Add(callback);

        /// <summary>Offers the event to this element and then, if it bubbles, to each one around it.</summary>
        internal void Send<T>(T message) where T : EventBase
        {
            var count = callbacks.Count;
            for (var i = 0; i < count && !message.IsStoppedAtOnce; i++) (callbacks[i] as Action<T>)?.Invoke(message);
            if (message.Bubbles && !message.IsStopped) Owner?.Send(message);
        }

        /// <summary>This element and those inside it, without the hidden ones.</summary>
        internal IEnumerable<VisualElement> Visible() =>
            IsHidden ? Enumerable.Empty<VisualElement>() : Parts.SelectMany(child => child.Visible()).Prepend(this);

        /// <summary>Adds a piece of one of Unity's own controls.</summary>
        internal T AddPart<T>(T part, string className) where T : VisualElement
        {
            part.AddToClassList(className);
            InsertPart(Parts.Count, part);
            return part;
        }

        internal Part AddPart(string className) => AddPart(new Part(), className);

        void InsertPart(int index, VisualElement part)
        {
            Unity.CheckThread();
            part.RemoveFromHierarchy();
            part.Owner = part.parent = this;
            Parts.Insert(index, part);
        }
    }

    /// <summary>A piece of one of Unity's own controls. Its text is drawn, but is not among the package's labels.</summary>
    internal sealed class Part : VisualElement
    {
        string text;

        public string Text { get => text; set => Panel.Change(ref text, value); }

        internal override string DrawnText => text;
    }
}
