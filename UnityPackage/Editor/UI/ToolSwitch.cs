using Linesman.Core;
using UnityEditor.UIElements;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>A toolbar's toggle, for a <see cref="Command.Switch"/>.</summary>
    internal sealed class ToolSwitch : ToolbarToggle
    {
        readonly IconView icon = new IconView();
        Command command;

        public ToolSwitch()
        {
            focusable = true;
            AddToClassList("switch");
            Insert(0, icon);
            this.RegisterValueChangedCallback(_ => command.Run());
        }

        public void Bind(Command newCommand)
        {
            command = newCommand;
            icon.Bind(command.Icon);
            (text, tooltip) = (command.Title, command.Hint ?? "");
            SetValueWithoutNotify(command.IsChecked);
        }
    }
}
