using Linesman.Core;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>The latest fix: its question or result, above its attempts.</summary>
    internal sealed class FixTab : WindowTab
    {
        readonly FixPresenter presenter;
        readonly ToolButton options;
        readonly PlainLabel title;
        readonly ProseView summary;
        readonly VisualElement commands;
        readonly VisualElement reasonRow;
        readonly TextField reason;
        readonly Section notes;
        readonly VisualElement timeline;
        readonly PlainLabel usage;
        FixRun shown;

        public FixTab(Session session)
        {
            presenter = new FixPresenter(session);
            Tools.Add(options = new ToolButton());
            title = VerdictBar.Text("verdict__extent");
            commands = Body.Box("finding-actions");
            var scroll = Body.Append(new ScrollView(), "card__scroll").Box("timeline");
            summary = scroll.Append(new ProseView(), "finding-message");
            reasonRow = scroll.Box("choice");
            reasonRow.Text("ask__prompt", "If you reject it, tell the model why:");
            reason = reasonRow.Append(new TextField { name = "reason" }, "ask__field");
            reason.RegisterValueChangedCallback(change => presenter.Reason = change.newValue);
            scroll.Add(notes = new Section());
            scroll.Add(timeline = new VisualElement());
            usage = scroll.Text("dim");
        }

        public override bool IsWaiting => !presenter.Loop.IsWorking && presenter.Run?.Question != null;

        public override void Refresh() => presenter.Loop.Read();
        public override void RenderProgress() => Render();

        public override void Render()
        {
            presenter.Loop.ReadIfUnknown();
            options.Bind(presenter.Options);
            ShowBanners(presenter.Banners);
            ShowInstead(presenter.Placeholder);
            if (presenter.Run == null) return;

            ShowVerdict(presenter.Verdict.Text, presenter.Verdict.Colour);
            title.Content = Prose.Plain(presenter.Run.Title);
            summary.Bind(presenter.Summary);
            CommandButton.Fill(commands, presenter.Commands);
            reasonRow.SetShown(presenter.AsksAboutPatch);
            if (shown == presenter.Run) return;

            if (shown?.Question?.Id != presenter.Run.Question?.Id) reason.value = "";
            shown = presenter.Run;
            notes.Bind("Notes", shown.Notes);
            timeline.Fill(presenter.Timeline, (EntryView view, TimelineEntry entry) => view.Bind(entry));
            usage.Content = presenter.Usage;
        }

        sealed class EntryView : VisualElement
        {
            readonly Section steps;
            readonly Section failure;
            readonly Section risks;
            readonly Section thought;
            readonly VisualElement files;

            public EntryView()
            {
                AddToClassList("attempt");
                Add(steps = new Section());
                Add(failure = new Section());
                Add(risks = new Section());
                Add(thought = new Section());
                files = this.Box("fix");
            }

            public void Bind(TimelineEntry entry)
            {
                this.SetVariant("attempt", entry.Colour);
                steps.Bind(entry.Title, entry.Steps);
                failure.Bind("Why it failed", entry.Failure);
                risks.Bind("Code that can reach beyond the game", entry.Risks);
                thought.Bind("From the model", entry.Thought);
                files.Fill(entry.Files, (FileDiffView view, FileDiff diff) => view.Bind(diff, isNamed: true));
            }
        }
    }
}
