using System;

namespace Linesman.Core
{
    /// <summary>Clears away what Linesman has written, apart from the team's settings. Only the user starts this.</summary>
    internal static class Removal
    {
        const string Title = "Remove Linesman's files";

        public static bool IsWanted(IEditorHost host) => host.Confirm(
            Title,
            "This deletes Linesman's cache, log and past runs, the snapshot, the scratch copy, your switches for this "
            + "project and this clone's commit hook. linesman.toml and linesman.baseline stay.",
            "Delete");

        /// <summary>Gives what went wrong, or null.</summary>
        public static Error Run(IEditorHost host)
        {
            var job = Job.Await(Request.Uninstall(host.ProjectRoot, personal: false), _ => false);
            var personal = job.Response?.Uninstalled.Personal ?? Array.Empty<string>();
            var question = "Also delete your model preferences, their key and the commit hook's command line? "
                + "Your other projects use them too.\n\n" + string.Join("\n", personal);
            if (personal.Length > 0 && host.Confirm(Title, question, "Delete"))
            {
                job = Job.Await(Request.Uninstall(host.ProjectRoot, personal: true), _ => false);
            }
            return job.Error;
        }
    }
}
