using System;
using System.Linq;
using Linesman.Core;
using UnityEngine;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>The detail pane. Its actions stay in view while the rest scrolls.</summary>
    internal sealed class CardView : VisualElement
    {
        const int MaxLinks = 30;

        readonly VisualElement actions;
        readonly ScrollView body;
        readonly IconView icon;
        readonly PlainLabel title;
        readonly PlainLabel facts;
        readonly ProseView obstacle;
        readonly PlainLabel quote;
        readonly ProseView message;
        readonly ProseView suggestion;
        readonly VisualElement switches;
        readonly VisualElement links;
        readonly VisualElement sections;
        readonly VisualElement fix;
        readonly ProseView fixTitle;
        readonly ProseView fixStatus;
        readonly VisualElement diffs;
        readonly Foldout background;
        readonly ProseView explanation;
        CardContent shown;
        FileDiff[] shownDiffs;

        public CardView()
        {
            AddToClassList("card");
            actions = this.Box("finding-actions");
            body = this.Append(new ScrollView(), "card__scroll");
            var content = body.Box("card__body");
            var heading = content.Box("card__heading");
            var name = heading.Box("card__name");
            name.Add(icon = new IconView());
            title = name.Text("card__title");
            facts = heading.Text("card__facts");
            message = content.Append(new ProseView(), "finding-message");
            quote = content.Text("card__quote");
            Theme.UseMonospace(quote);
            suggestion = content.Append(new ProseView(), "card__part");
            obstacle = content.Append(new ProseView(), "card__obstacle");
            switches = content.Box("card__switches");
            links = content.Box("card__links");
            content.Add(sections = new VisualElement());
            fix = content.Box("fix");
            fixTitle = fix.Append(new ProseView(), "heading");
            fixStatus = fix.Append(new ProseView(), "dim");
            fix.Add(diffs = new VisualElement());
            background = content.Append(new Foldout { value = false }, "card__background");
            background.Add(explanation = new ProseView());
            background.RegisterValueChangedCallback(_ => BindBackground());
        }

        public void Bind(CardContent card)
        {
            if (card.Key != shown?.Key) body.scrollOffset = Vector2.zero;
            shown = card;
            CommandButton.Fill(actions, card.Actions);
            icon.Bind(card.Icon);
            title.Content = card.Title;
            facts.Bind(card.Facts);
            message.Bind(card.Message);
            quote.Bind(card.Quote);
            suggestion.Bind(card.Suggestion);
            obstacle.Bind(card.Obstacle);
            switches.Fill(card.Switches, (SwitchRow row, Command each) => row.Bind(each));
            links.Fill(card.Links.Take(MaxLinks), (LinkRow row, Command each) => row.Bind(each));
            links.SetShown(links.childCount > 0);
            sections.Fill(card.Sections, (Section view, (string Heading, string[] Texts) it) =>
                view.Bind(it.Heading, it.Texts));
            BindFix(card.Fix);
            BindBackground();
        }

        void BindFix(FixPreview preview)
        {
            fix.SetShown(preview != null);
            fixTitle.Bind(preview?.Title);
            fixStatus.Bind(preview?.Status);
            var files = preview?.Files ?? Array.Empty<FileDiff>();
            if (files == shownDiffs) return;
            shownDiffs = files;
            diffs.Fill(files, (FileDiffView view, FileDiff diff) => view.Bind(diff, isNamed: diff.Path != preview.Path));
        }

        void BindBackground()
        {
            background.SetShown(shown.Background.Text != "");
            background.text = shown.Background.Heading;
            explanation.Bind(background.value ? shown.Background.Text : null);
        }

        sealed class SwitchRow : VisualElement
        {
            readonly Toggle toggle;
            readonly PlainLabel title;
            Command command;

            public SwitchRow()
            {
                AddToClassList("choice");
                toggle = this.Append(new Toggle(), "card__toggle");
                title = this.Text("choice__title");
                toggle.RegisterValueChangedCallback(_ => command.Run());
            }

            public void Bind(Command newCommand)
            {
                command = newCommand;
                toggle.SetValueWithoutNotify(command.IsChecked);
                title.Content = command.Title;
            }
        }

        sealed class LinkRow : VisualElement
        {
            readonly CommandButton link;
            readonly ProseView note;

            public LinkRow()
            {
                AddToClassList("links");
                Add(link = new CommandButton());
                note = this.Append(new ProseView(), "card__note");
            }

            public void Bind(Command command)
            {
                link.Bind(command);
                note.Bind(command.Hint);
            }
        }
    }
}
