using System.Collections.Generic;

namespace Linesman.Core
{
    /// <summary>The Review tab: files and folders as they are on disk.</summary>
    internal sealed class ReviewPresenter : ResultsPresenter
    {
        public ReviewPresenter(Session session) : base(session, session.Reviews)
        {
        }

        public override string Subject => Reviews.LastPaths.Length switch
        {
            0 => "saved scripts",
            1 when Reviews.LastPaths[0] == Session.Host.ProjectRoot => "the project",
            1 => DiskPath.Name(Reviews.LastPaths[0]),
            var count => $"{count} items",
        };

        public override Command Main => ReviewAgain.IsEnabled ? ReviewAgain : ReviewProject;
        public override IEnumerable<Command> Commands => new[] { ReviewProject, ReviewAgain, AcceptExisting };

        protected override Command ReviewAgain =>
            new Command("Review again", Reviews.Repeat, Reviews.LastPaths.Length > 0);

        Command ReviewProject => new Command("Review project", Reviews.StartProject);

        protected override Placeholder Empty => new Placeholder(
            "No review yet",
            "Right-click a script, an asset or a folder in the Project window and choose Review with Linesman, "
            + "or review everything at once. There is nothing to set up.",
            ReviewProject);

        public override void Refresh() => Reviews.Refresh();
    }
}
