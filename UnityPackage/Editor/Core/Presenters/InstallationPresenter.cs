using System.IO;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>What keeps the library from running, and the way out.</summary>
    internal sealed class InstallationPresenter
    {
        const string UseARelease =
            "add a release in its place: the tarball, or the git URL with #upm at its end and no ?path.";

        readonly IEditorHost host;
        readonly Installation installation;

        public InstallationPresenter(Session session) => (host, installation) = (session.Host, session.Installation);

        /// <summary>Null when all is well.</summary>
        public Placeholder Banner
        {
            get
            {
                if (installation.IsRepairing)
                {
                    const string detail = "You can keep working. A first build takes several minutes.";
                    return new Placeholder("Preparing Linesman's library", detail, ShowOutput);
                }
                if (installation.NeedsRestart || installation.Problem?.Code == Error.LibraryOutdated) return Restart;
                if (installation.Problem == null) return null;
                if (!File.Exists(installation.Library)) return installation.Sources == null ? Absent : Unbuilt;
                return installation.Platform.Os == Platform.MacOs ? Quarantined : Unloadable;
            }
        }

        Command ShowOutput => new Command("Show output", () => host.OpenFile(installation.Log));

        Placeholder Restart => new Placeholder(
            "Restart Unity to finish updating Linesman",
            "Unity keeps a native library loaded until it quits, so the old version is still running.");

        Placeholder Absent => new Placeholder(
            "This copy of Linesman has no library",
            $"It has none for {installation.Platform.Name}, nor the Rust source to build one from. To review, "
            + UseARelease + " Or clone the repository and add its UnityPackage folder from disk.");

        Placeholder Unbuilt
        {
            get
            {
                const string heading = "Linesman's library has not been built";
                const string cause = "This package was added from source, and its reviews are done by a Rust library. ";
                return installation.Cargo == null
                    ? new Placeholder(
                        heading,
                        cause + "To build it, install Rust from rustup.rs. To do without Rust, " + UseARelease,
                        new Command("Check again", installation.Check))
                    : Offer(
                        heading,
                        cause + $"Building runs `cargo xtask package --in-place` in {installation.Sources}.",
                        new Command("Build the library", installation.Build));
            }
        }

        Placeholder Quarantined => Offer(
            "macOS has blocked Linesman's library",
            "macOS quarantines what a browser downloads, and the library is not notarised. If you trust the "
            + "download, allow it, which runs `xattr -d com.apple.quarantine` on that one file.",
            new Command("Allow the library", installation.Unquarantine),
            new Command(
                "Copy the command",
                () => host.Copy($"xattr -d com.apple.quarantine '{installation.Library.Replace("'", "'\\''")}'")));

        Placeholder Unloadable => new Placeholder(
            "Linesman's library does not load",
            $"Restart Unity. If that does not help, {installation.Library} is damaged, or antivirus software "
            + "has blocked it: add the package again.");

        Placeholder Offer(string heading, string detail, params Command[] commands)
        {
            if (!installation.RepairFailed) return new Placeholder(heading, detail, commands);
            var outcome = ChildProcess.LastWords(installation.Log) ?? "Restart Unity.";
            detail += $"\nThe last attempt did not help. {outcome}";
            return new Placeholder(heading, detail, commands.Append(ShowOutput).ToArray());
        }
    }
}
