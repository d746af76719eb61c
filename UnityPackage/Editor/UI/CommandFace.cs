using System.Collections.Generic;
using Linesman.Core;
using UnityEditor;
using UnityEngine;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>Makes a button of any kind show a command and run it.</summary>
    internal sealed class CommandFace
    {
        readonly Button button;
        readonly IconView icon;
        readonly PlainLabel title;
        readonly IconView arrow;
        Command command;

        public CommandFace(Button button)
        {
            this.button = button;
            button.AddToClassList("command");
            icon = button.Append(new IconView(), "command__icon");
            title = button.Text("command__title");
            arrow = button.Append(new IconView(), "command__arrow");
            button.clicked += () =>
            {
                if (command.Items == null) command.Run();
                else DropMenu(command.Items, button.worldBound);
            };
        }

        public static void DropMenu(IEnumerable<Command> commands, Rect under)
        {
            var menu = new GenericMenu();
            Fill(menu, commands);
            menu.DropDown(under);
        }

        public static void Fill(GenericMenu menu, IEnumerable<Command> commands)
        {
            foreach (var each in commands)
            {
                if (each.IsEnabled) menu.AddItem(new GUIContent(each.Title), each.IsChecked, () => each.Run());
                else menu.AddDisabledItem(new GUIContent(each.Title));
            }
        }

        /// <summary>Null hides the button.</summary>
        public void Bind(Command newCommand)
        {
            command = newCommand;
            button.SetShown(command != null);
            if (command == null) return;
            icon.Bind(command.Icon);
            title.Content = command.Title;
            arrow.Bind(command.Items == null || command.Icon == Icons.Menu ? null : Icons.Dropdown);
            button.EnableInClassList("command--with-icon", command.Icon != null && command.Title != "");
            button.tooltip = Wording.Literal(Prose.Plain(command.Hint ?? ""));
            button.SetEnabled(command.IsEnabled);
        }
    }
}
