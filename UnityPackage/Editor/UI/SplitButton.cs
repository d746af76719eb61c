using System.Collections.Generic;
using Linesman.Core;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>A tab's main command, beside a menu of all its commands.</summary>
    internal sealed class SplitButton : VisualElement
    {
        readonly ToolButton main;
        readonly ToolButton menu;

        public SplitButton()
        {
            AddToClassList("tool-group");
            Add(main = new ToolButton());
            menu = this.Append(new ToolButton { name = "commands" }, "split-button__menu");
        }

        public void Bind(Command command, string icon, IEnumerable<Command> all)
        {
            (command.Icon, command.Hint) = (icon, command.Title);
            main.Bind(command);
            menu.Bind(Command.Menu("", all));
        }
    }
}
