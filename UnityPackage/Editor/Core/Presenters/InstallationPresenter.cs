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
                if (installation.IsBuilding)
                {
                    const string detail = "You can keep working. A first build takes several minutes.";
                    return new Placeholder("Preparing Linesman's library", detail, ShowOutput);
                }
                if (installation.Problem == null) return null;
                if (!File.Exists(installation.Library.Path)) return installation.Sources == null ? Absent : Unbuilt;
                return Unloadable;
            }
        }

        Command ShowOutput => new Command("Show output", () => host.OpenFile(installation.Log));

        Placeholder Absent => new Placeholder(
            "This copy of Linesman has no library",
            $"It has none for {Platform.Current.Name}, nor the Rust source to build one from. To review, "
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

        Placeholder Unloadable
        {
            get
            {
                const string heading = "Linesman's library does not load";
                var (cause, again) = (installation.Problem.Message, new Command("Check again", installation.Check));
                return installation.Sources != null && installation.Cargo != null
                    ? Offer(heading, cause, new Command("Build the library", installation.Build), again)
                    : new Placeholder(heading, $"{cause}\nIf {installation.Library.Path} is damaged, add the package again.", again);
            }
        }

        Placeholder Offer(string heading, string detail, params Command[] commands)
        {
            if (!installation.BuildFailed) return new Placeholder(heading, detail, commands);
            var outcome = ChildProcess.LastWords(installation.Log) ?? "It said nothing.";
            detail += $"\nThe last attempt did not help. {outcome}";
            return new Placeholder(heading, detail, commands.Append(ShowOutput).ToArray());
        }
    }
}
