using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    internal static class Elements
    {
        const int LayoutDelayMs = 50;

        /// <summary>Adds a child with a class, and gives it back.</summary>
        public static T Append<T>(this VisualElement parent, T child, string className) where T : VisualElement
        {
            child.AddToClassList(className);
            parent.Add(child);
            return child;
        }

        public static VisualElement Box(this VisualElement parent, string className) =>
            parent.Append(new VisualElement(), className);

        public static PlainLabel Text(this VisualElement parent, string className, string text = "") =>
            parent.Append(new PlainLabel { Content = text }, className);

        public static bool IsShown(this VisualElement element) => element.style.display == DisplayStyle.Flex;

        public static void SetShown(this VisualElement element, bool isShown) =>
            element.style.display = isShown ? DisplayStyle.Flex : DisplayStyle.None;

        /// <summary>False before its first layout, and while it or an element around it is hidden.</summary>
        public static bool HasArea(this Rect rect) => rect.width > 0 && rect.height > 0;

        /// <summary>
        /// Gives the element the class <c>group--value</c> and no other of that group. Null gives none.
        /// </summary>
        public static void SetVariant(this VisualElement element, string group, string value)
        {
            var prefix = group + "--";
            var old = element.GetClasses().FirstOrDefault(name => name.StartsWith(prefix, StringComparison.Ordinal));
            var wanted = value == null ? null : prefix + value;
            if (old == wanted) return;
            if (old != null) element.RemoveFromClassList(old);
            if (wanted != null) element.AddToClassList(wanted);
        }

        /// <summary>One child for each item. Children are reused, so that one with the focus keeps it.</summary>
        public static void Fill<TItem, TChild>(
            this VisualElement parent, IEnumerable<TItem> items, Action<TChild, TItem> bind)
            where TChild : VisualElement, new()
        {
            var count = 0;
            foreach (var item in items)
            {
                if (count == parent.childCount) parent.Add(new TChild());
                bind((TChild)parent[count++], item);
            }
            while (parent.childCount > count) parent.RemoveAt(parent.childCount - 1);
        }

        /// <summary>An element cannot scroll or take the focus until it has been laid out.</summary>
        public static void AfterLayout(this VisualElement element, Action action) =>
            element.schedule.Execute(action).StartingIn(LayoutDelayMs);

        /// <summary>Takes a command of Unity's Edit menu, whose shortcut never arrives as a key.</summary>
        public static void OnEditCommand(this VisualElement element, string name, Action run)
        {
            element.RegisterCallback<ValidateCommandEvent>(command =>
            {
                if (command.commandName == name) command.StopPropagation();
            });
            element.RegisterCallback<ExecuteCommandEvent>(command =>
            {
                if (command.commandName != name) return;
                run();
                command.StopPropagation();
            });
        }
    }
}
