// UI Toolkit's events.

using System;

namespace UnityEngine.UIElements
{
    public enum TrickleDown { NoTrickleDown, TrickleDown }

    public abstract class EventBase
    {
        internal bool IsStopped { get; private set; }
        internal bool IsStoppedAtOnce { get; private set; }
        internal virtual bool Bubbles => true;

        public void StopPropagation() => IsStopped = true;
        public void StopImmediatePropagation() => IsStopped = IsStoppedAtOnce = true;
    }

    public sealed class KeyDownEvent : EventBase
    {
        public KeyCode keyCode { get; internal set; }
        public bool actionKey { get; internal set; }
    }

    public sealed class ContextClickEvent : EventBase
    {
        public Vector2 mousePosition => Vector2.zero;
    }

    public sealed class WheelEvent : EventBase
    {
        public Vector2 delta { get; internal set; }
    }

    public sealed class ValidateCommandEvent : EventBase
    {
        public string commandName { get; internal set; }
    }

    public sealed class ExecuteCommandEvent : EventBase
    {
        public string commandName { get; internal set; }
    }

    public sealed class GeometryChangedEvent : EventBase
    {
        public Rect oldRect { get; internal set; }
        public Rect newRect { get; internal set; }

        internal override bool Bubbles => false;
    }

    public sealed class ChangeEvent<T> : EventBase
    {
        public T newValue { get; internal set; }
    }

    public interface INotifyValueChanged<T>
    {
        T value { get; set; }
    }

    public static class INotifyValueChangedExtensions
    {
        public static void RegisterValueChangedCallback<T>(this INotifyValueChanged<T> field,
            Action<ChangeEvent<T>> callback) =>
            ((VisualElement)field).RegisterCallback(callback);
    }
}
