using System;
using System.Collections.Generic;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>The toolbar's controls for which findings are listed, and how.</summary>
    internal sealed class FindingFilters
    {
        readonly FindingsState state;
        readonly Action changed;

        public FindingFilters(FindingsState state, Action changed) => (this.state, this.changed) = (state, changed);

        public string Search
        {
            get => state.Search;
            set => Change(() => state.Search = value);
        }

        public Command Clear => new Command("Clear filters", () => Change(state.ClearFilters));
        public Command ShowAccepted => new Command("Show them", () => Change(() => state.NewOnly = false));

        /// <summary>A switch for each severity, which bears its count.</summary>
        public IEnumerable<Command> SeveritySwitches(Tally tally) => Severities.Problems.Select(severity =>
        {
            var count = tally?.CountOf(severity) ?? 0;
            var shown = Command.Switch(
                count > 999 ? "999+" : count.ToString(),
                !state.HiddenSeverities.Contains(severity),
                isOn => Change(() =>
                {
                    state.HiddenSeverities.Remove(severity);
                    if (!isOn) state.HiddenSeverities.Add(severity);
                }));
            (shown.Icon, shown.Hint) = (Icons.OfSeverity(severity), $"Show {severity} findings");
            return shown;
        });

        public Command View(Action<bool> groupByRule)
        {
            var categories = Categories.All.Prepend("").Select(category => Command.Switch(
                "Category/" + (category == "" ? "All" : Wording.Capitalized(category)),
                state.Category == category,
                _ => Change(() => state.Category = category)));
            var items = new[]
            {
                Command.Switch("Group by file", !state.GroupsByRule, _ => groupByRule(false)),
                Command.Switch("Group by rule", state.GroupsByRule, _ => groupByRule(true)),
                Command.Switch("New only", state.NewOnly, isOn => Change(() => state.NewOnly = isOn)),
            };
            var title = (state.GroupsByRule ? "By rule" : "By file") + (state.Category == "" ? "" : $", {state.Category}");
            var menu = Command.Menu(title, items.Concat(categories));
            (menu.Icon, menu.Hint) = (Icons.Filter, "Group and filter the findings");
            return menu;
        }

        void Change(Action change)
        {
            change();
            changed();
        }
    }
}
