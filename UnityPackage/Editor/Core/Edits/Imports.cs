using System.Collections.Generic;
using System.IO;

namespace Linesman.Core
{
    /// <summary>
    /// The scripts that Linesman has edited and Unity has not compiled. They wait until the user leaves the
    /// window, so that many edits cost one recompile.
    /// </summary>
    internal sealed class Imports
    {
        readonly Session session;
        readonly HashSet<string> waiting = new HashSet<string>(DiskPath.Comparer);

        public Imports(Session session) => this.session = session;

        /// <summary>Null if nothing waits.</summary>
        public Placeholder Banner => waiting.Count == 0
            ? null
            : new Placeholder(
                $"{Wording.Count(waiting.Count, "script")} not compiled yet",
                !Host.AutoRefreshes ? "Auto Refresh is off."
                : Host.IsPlaying ? "Unity compiles them when Play mode ends."
                : "Unity compiles them when you leave this window.",
                new Command("Recompile", Refresh, !Host.IsPlaying));

        IEditorHost Host => session.Host;

        public void Defer(IEnumerable<string> scripts) => waiting.UnionWith(scripts);

        /// <summary>For the scripts that Unity has imported for reasons of its own.</summary>
        public void Forget(IEnumerable<string> scripts) => waiting.ExceptWith(scripts);

        /// <summary>Imports all that has changed on disk, whatever Auto Refresh says.</summary>
        public void Refresh()
        {
            waiting.Clear();
            Host.RefreshAssets();
            session.NotifyChanged();
        }

        /// <summary>The game must not start on the code from before a fix.</summary>
        public void PrepareToPlay()
        {
            if (waiting.Count > 0 && Host.AutoRefreshes) Refresh();
        }

        public void Tick()
        {
            if (waiting.Count == 0 || session.Edits.IsBusy || session.Tests.IsRunning) return;
            if (!Host.IsPlaying && !Host.IsWindowFocused && Host.AutoRefreshes) Refresh();
        }

        public void Save(BinaryWriter writer) => writer.WriteEach(waiting, writer.Write);
        public void Restore(BinaryReader reader) => Defer(reader.ReadEach(reader.ReadString));
    }
}
