using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEngine.UIElements;

namespace Linesman.MonoTests
{
    /// <summary>Something that the user can click: a button, a toggle, or an item in a button's menu.</summary>
    internal sealed class Control
    {
        readonly Action click;

        Control(string title, string tooltip, Action click, bool isChecked = false) =>
            (Title, Tooltip, this.click, IsChecked) = (title, tooltip ?? "", click, isChecked);

        public string Title { get; }
        public string Tooltip { get; }
        public bool IsChecked { get; }
        public bool enabledInHierarchy => click != null;

        /// <summary>By the start of its title or tooltip. Null if there is none.</summary>
        public static Control Find(VisualElement root, string title)
        {
            var elements = root.Visible().ToArray();
            var menus = elements.OfType<Button>().Where(IsMenu).ToArray();
            var buttons = elements.OfType<Button>().Select(button =>
                new Control(button.Text(), button.tooltip, button.enabledInHierarchy ? button.Click : (Action)null));
            var toggles = elements.OfType<Toggle>().Select(toggle =>
                new Control(toggle.text ?? "", toggle.tooltip, () => toggle.value ^= true, toggle.value));
            var shown = toggles.Concat(buttons).ToArray();
            return shown.FirstOrDefault(it => it.Title == title)
                ?? shown.Concat(menus.SelectMany(ItemsOf)).FirstOrDefault(it => it.Title.StartsWith(title))
                ?? shown.FirstOrDefault(it => it.Tooltip.StartsWith(title));
        }

        public static IEnumerable<Control> ItemsOf(VisualElement button)
        {
            if (!button.enabledInHierarchy) return Enumerable.Empty<Control>();
            ((Button)button).Click();
            var menu = Unity.OpenMenu;
            return menu.Items.Select(item => new Control(item.Key, "", item.Value, menu.Checked.Contains(item.Key)));
        }

        public void Click() => (click ?? throw new InvalidOperationException($"\"{Title}\" is disabled."))();

        static bool IsMenu(Button button) => button.name == "menu" || button.All("command__arrow").Any();
    }
}
