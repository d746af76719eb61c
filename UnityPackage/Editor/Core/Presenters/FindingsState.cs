using System;
using System.Collections.Generic;

namespace Linesman.Core
{
    /// <summary>The user's place in a findings view. Unity serializes it with the window, hence the fields.</summary>
    [Serializable]
    internal sealed class FindingsState
    {
        public List<string> HiddenSeverities = new List<string>();

        // An empty filter lets everything through.
        public string Category = "";
        public string Search = "";
        public bool NewOnly = true;

        public bool GroupsByRule;
        public List<string> FoldedGroups = new List<string>();
        public string SelectedGroup = "";

        /// <summary>Empty when the group's own row is selected.</summary>
        public string SelectedFingerprint = "";

        /// <summary>The groups and fingerprints of the other selected rows.</summary>
        public List<string> AlsoSelected = new List<string>();

        /// <summary>Whether an asset is shown as its text, and not as its object.</summary>
        public bool ShowsAssetText;

        /// <summary>The file whose improved script is open, or empty.</summary>
        public string ImprovedFile = "";

        /// <summary>The fingerprints of the findings that the user has left out of it.</summary>
        public List<string> LeftOutFixes = new List<string>();

        public PanesState Panes = new PanesState();

        /// <summary>The file's findings that pass the filters.</summary>
        public Finding[] Admitted(FileReview file)
        {
            var search = Search.Trim().ToLowerInvariant();
            var hidesAny = HiddenSeverities.Count > 0 || Category + search != "" || (NewOnly && file.HasAccepted);
            return !hidesAny ? file.Findings : Array.FindAll(file.Findings, finding =>
                !HiddenSeverities.Contains(finding.Severity)
                && (Category == "" || finding.Category == Category)
                && !(NewOnly && finding.IsAccepted)
                && finding.SearchText.Contains(search));
        }

        public void ClearFilters()
        {
            HiddenSeverities.Clear();
            (Category, Search) = ("", "");
        }
    }
}
