using Linesman.Core;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>A file's name, over its coloured source or the object in question.</summary>
    internal sealed class SourcePaneView : VisualElement
    {
        readonly VisualElement header;
        readonly IconView icon;
        readonly PlainLabel path;
        readonly VisualElement commands;
        readonly PlaceholderView banner;
        readonly ObjectView place;
        readonly PlaceholderView placeholder;
        readonly ListingView listing;

        public SourcePaneView(ScrollState state)
        {
            AddToClassList("source");
            header = this.Box("source__header");
            header.Add(icon = new IconView());
            path = header.Text("source__path");
            commands = header.Box("links");
            banner = this.Append(new PlaceholderView(), "banner");
            place = this.Append(new ObjectView(), "object");
            placeholder = this.Append(new PlaceholderView(), "page");
            listing = this.Append(new ListingView(state), "fill");
        }

        public void Bind(SourcePage page)
        {
            header.SetShown(page.Title != "");
            icon.Bind(page.Icon);
            path.Content = page.Title;
            CommandButton.Fill(commands, page.Commands);
            banner.Bind(page.Banner);
            place.SetShown(page.Object != null);
            if (page.Object != null) place.Bind(page.Object);
            placeholder.Bind(page.Object == null ? page.Placeholder : null);
            listing.SetShown(page.Object == null && page.Placeholder == null);
            listing.Bind(listing.IsShown() ? page.Listing : null);
        }
    }
}
