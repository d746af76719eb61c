using System.Collections.Generic;
using Linesman.Core;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    internal sealed class CommandButton : Button
    {
        readonly CommandFace face;

        public CommandButton() => face = new CommandFace(this);
        public CommandButton(Command command) : this() => Bind(command);

        public static void Fill(VisualElement parent, IEnumerable<Command> commands) =>
            parent.Fill(commands, (CommandButton button, Command each) => button.Bind(each));

        /// <summary>Null hides the button.</summary>
        public void Bind(Command command) => face.Bind(command);
    }
}
