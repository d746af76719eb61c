using System;
using System.Collections.Generic;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>Something the user can do, for a button or a menu.</summary>
    internal sealed class Command
    {
        public Command(string title, Action run, bool isEnabled = true) =>
            (Title, Run, IsEnabled) = (title, run, isEnabled);

        /// <summary>In a menu, a slash opens a submenu.</summary>
        public string Title { get; }

        public Action Run { get; }
        public bool IsEnabled { get; }
        public bool IsChecked { get; private set; }

        /// <summary>One of <see cref="Icons"/>, or null.</summary>
        public string Icon { get; set; }

        /// <summary>The tooltip, or null.</summary>
        public string Hint { get; set; }

        /// <summary>Null unless the command opens a menu of these.</summary>
        public Command[] Items { get; private set; }

        public static Command Switch(string title, bool isOn, Action<bool> set) =>
            new Command(title, () => set(!isOn)) { IsChecked = isOn };

        /// <summary>Null items are left out.</summary>
        public static Command Menu(string title, IEnumerable<Command> items)
        {
            var present = items.Where(item => item != null).ToArray();
            return new Command(title, null, present.Any(item => item.IsEnabled)) { Items = present };
        }

        /// <summary>A menu that bears the name of the chosen option.</summary>
        public static Command Menu(Choice choice) => Menu(
            choice.Options[choice.Selected],
            choice.Options.Select((option, i) => Switch(option, i == choice.Selected, _ => choice.Select(i))));
    }
}
