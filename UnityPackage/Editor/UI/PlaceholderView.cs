using System.Collections.Generic;
using Linesman.Core;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>A heading, a sentence and some buttons. Its class makes it a whole page or a banner.</summary>
    internal sealed class PlaceholderView : VisualElement
    {
        const int ShortLength = 90;

        readonly PlainLabel heading;
        readonly ProseView detail;
        readonly VisualElement commands;

        public PlaceholderView()
        {
            var text = this.Box("placeholder__text");
            heading = text.Text("placeholder__heading");
            detail = text.Append(new ProseView(), "placeholder__detail");
            commands = this.Box("buttons");
        }

        public static void FillBanners(VisualElement parent, IEnumerable<Placeholder> banners) =>
            parent.Fill(banners, (PlaceholderView view, Placeholder banner) =>
            {
                view.AddToClassList("banner");
                view.Bind(banner);
            });

        /// <summary>Null hides the view.</summary>
        public void Bind(Placeholder placeholder)
        {
            this.SetShown(placeholder != null);
            if (placeholder == null) return;
            heading.Content = placeholder.Heading;
            detail.Bind(placeholder.Detail);
            EnableInClassList("placeholder--long", placeholder.Heading.Length + placeholder.Detail.Length > ShortLength);
            CommandButton.Fill(commands, placeholder.Commands);
        }
    }
}
