using System;
using System.Collections.Generic;
using Linesman.Core;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>What is under a verdict: the panes or a placeholder, or else the details of how it was reached.</summary>
    internal sealed class ResultsBody : VisualElement
    {
        readonly IPanesPresenter presenter;
        readonly PlaceholderView empty;
        readonly VisualElement panesHolder;
        readonly TextList details;
        (object Results, Placeholder Empty, string Caveats, bool LeadsWithDetails, Func<IEnumerable<TextLine>> Lines) shown;
        object detailed;
        bool isOpen;

        public ResultsBody(IPanesPresenter presenter)
        {
            this.presenter = presenter;
            empty = this.Append(new PlaceholderView(), "page");
            panesHolder = this.Box("fill");
            Panes = panesHolder.Append(new PanesView(presenter), "fill");
            details = this.Append(new TextList(), "details");
        }

        public PanesView Panes { get; }

        /// <summary>Opens and closes the details. The tab puts it beside the verdict.</summary>
        public CommandButton DetailsLink { get; } = new CommandButton { name = "details" };

        /// <param name="results">Whatever the details are of. They are read again when it is another object.</param>
        /// <param name="instead">Null if the list has rows.</param>
        public void Bind(
            object results, Placeholder instead, string caveats, bool leadsWithDetails, Func<IEnumerable<TextLine>> lines)
        {
            shown = (results, instead, caveats, leadsWithDetails, lines);
            ShowDetails(isOpen);
        }

        /// <summary>New results start on their list.</summary>
        public void Reset() => isOpen = false;

        public void ShowDetails(bool opens)
        {
            isOpen = opens;
            var title = isOpen ? "Hide details" : (shown.Caveats == "" ? "Details" : shown.Caveats) + " \u203A";
            DetailsLink.Bind(new Command(title, () => ShowDetails(!isOpen), !shown.LeadsWithDetails));
            DetailsLink.EnableInClassList("link--caveat", !isOpen && shown.Caveats != "");
            empty.Bind(isOpen && !shown.LeadsWithDetails ? null : shown.Empty);
            panesHolder.SetShown(!isOpen && presenter.RowCount > 0);
            details.SetShown(isOpen || shown.LeadsWithDetails);
            if (!details.IsShown() || detailed == shown.Results) return;
            detailed = shown.Results;
            details.Bind(shown.Lines());
        }
    }
}
