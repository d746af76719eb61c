using Linesman.Core;
using UnityEditor.UIElements;

namespace Linesman.UI
{
    /// <summary>A toolbar's button or menu. Unity's ToolbarMenu cannot be opened by keyboard, and this can.</summary>
    internal sealed class ToolButton : ToolbarButton
    {
        readonly CommandFace face;

        public ToolButton() => face = new CommandFace(this);

        /// <summary>Null hides the button.</summary>
        public void Bind(Command command) => face.Bind(command);

        /// <summary>Null hides the button.</summary>
        public void Bind(Choice choice)
        {
            name = choice?.Id;
            face.Bind(choice == null ? null : Command.Menu(choice));
        }
    }
}
