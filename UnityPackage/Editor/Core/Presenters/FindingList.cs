using System;
using System.Collections.Generic;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>
    /// The findings that pass the filters, grouped by file or by rule, with some rows selected.
    /// A row is worked out when it is asked for, since thousands arrive in one tick.
    /// </summary>
    internal sealed class FindingList
    {
        const int Heading = -1;

        readonly FindingsState state;
        readonly Func<FileReview, bool> isEditable;
        List<Group> groups = new List<Group>();
        int[] headingRows = Array.Empty<int>();

        public FindingList(FindingsState state, Func<FileReview, bool> isEditable) =>
            (this.state, this.isEditable) = (state, isEditable);

        public int Count { get; private set; }

        /// <summary>Empty only when there are no rows. The first is the one whose source is shown.</summary>
        public int[] SelectedRows { get; private set; } = Array.Empty<int>();

        /// <summary>The first selected finding, or the first of a selected group.</summary>
        public FindingInFile Current => FindingAt(SelectedRows[0]);

        public bool IsOneFinding => SelectedRows.Length == 1 && At(SelectedRows[0]).Index != Heading;

        /// <summary>A heading stands for all of its findings.</summary>
        public FindingInFile[] Selection { get; private set; } = Array.Empty<FindingInFile>();

        public IEnumerable<FindingInFile> All => groups.SelectMany(group => group.Findings);

        /// <summary>In the files that can be edited.</summary>
        public int SafeFixCount { get; private set; }

        public ListRow Row(int row)
        {
            var (group, index) = At(row);
            var (file, finding) = (FindingAt(row).File, FindingAt(row).Finding);
            if (index == Heading)
            {
                return new ListRow
                {
                    Icon = state.GroupsByRule ? Icons.OfSeverity(Severities.All[group.Rank]) : Icons.OfFile(file.Path),
                    Title = state.GroupsByRule ? Prose.Plain(finding.Title) : file.Name,
                    Aside = group.Findings.Count.ToString(),
                    Tooltip = state.GroupsByRule ? finding.Rule : file.Path,
                    IsFolded = group.IsFolded,
                };
            }
            var objectName = DiskPath.Name(finding.Object?.Path ?? "");
            var title = state.GroupsByRule ? file.Name : Prose.Plain(finding.Title);
            return new ListRow
            {
                Icon = Icons.OfSeverity(finding.Severity),
                Title = title,
                Standing = finding.Standing,
                Aside = objectName == "" ? $":{finding.Line}" : objectName,
                Tooltip = Prose.Plain(finding.Message),
                IsInGroup = true,
            };
        }

        public void Rebuild(FileReview[] files)
        {
            var indexBefore = Count == 0 ? 0 : Math.Max(At(SelectedRows[0]).Index, 0);
            groups = Grouped(files);
            headingRows = new int[groups.Count];
            Count = 0;
            var folded = new HashSet<string>(state.FoldedGroups);
            for (var i = 0; i < groups.Count; i++)
            {
                (headingRows[i], groups[i].IsFolded) = (Count, folded.Contains(groups[i].Key));
                Count += groups[i].IsFolded ? 1 : 1 + groups[i].Findings.Count;
            }
            var others = new HashSet<string>(state.AlsoSelected);
            var rows = Enumerable.Range(0, others.Count == 0 ? 0 : Count).Where(row => others.Contains(KeyAt(row)));
            Choose(Count == 0 ? Array.Empty<int>() : rows.Prepend(FindSelection(indexBefore)).Distinct().ToArray());
        }

        /// <summary>The source stays that of the same row, for as long as it is among the selected.</summary>
        public void Select(int[] rows) => Choose(SelectedRows.Take(1).Intersect(rows).Union(rows).ToArray());

        /// <summary>Takes effect at the next <see cref="Rebuild"/>, as does <see cref="SetFolded"/>.</summary>
        public void Select(FileReview file, Finding finding)
        {
            (state.SelectedGroup, state.SelectedFingerprint) = (GroupKey(file, finding), finding.Fingerprint);
            state.FoldedGroups.Remove(state.SelectedGroup);
            state.AlsoSelected.Clear();
        }

        public void SetFolded(int row, bool isFolded)
        {
            var key = At(row).Group.Key;
            state.FoldedGroups.Remove(key);
            if (isFolded) state.FoldedGroups.Add(key);
        }

        string GroupKey(FileReview file, Finding finding) => state.GroupsByRule ? finding.Rule : file.FullPath;

        List<Group> Grouped(FileReview[] files)
        {
            var (found, byKey) = (new List<Group>(), new Dictionary<string, Group>());
            Group group = null;
            SafeFixCount = 0;
            foreach (var file in files)
            {
                var (admitted, canFix) = (state.Admitted(file), isEditable(file));
                foreach (var finding in admitted)
                {
                    var key = GroupKey(file, finding);
                    if (key != group?.Key && !byKey.TryGetValue(key, out group))
                    {
                        found.Add(byKey[key] = group = new Group(key, state.GroupsByRule ? 1 : admitted.Length));
                    }
                    group.Findings.Add(new FindingInFile(file, finding));
                    if (state.GroupsByRule) group.Rank = Math.Min(group.Rank, Severities.Rank(finding.Severity));
                    if (canFix && FindingCommands.HasSafeFix(finding)) SafeFixCount++;
                }
            }
            // The files come with the worst first.
            if (!state.GroupsByRule) return found;
            return found.OrderBy(it => it.Rank).ThenByDescending(it => it.Findings.Count).ToList();
        }

        (Group Group, int Index) At(int row)
        {
            var found = Array.BinarySearch(headingRows, row);
            var group = found >= 0 ? found : ~found - 1;
            return (groups[group], row - headingRows[group] - 1);
        }

        FindingInFile FindingAt(int row)
        {
            var (group, index) = At(row);
            return group.Findings[Math.Max(index, 0)];
        }

        string KeyAt(int row)
        {
            var (group, index) = At(row);
            return index == Heading ? group.Key : group.Findings[index].Finding.Fingerprint;
        }

        void Choose(int[] rows)
        {
            SelectedRows = rows;
            var selection = new List<FindingInFile>();
            Group whole = null;
            foreach (var row in rows.OrderBy(row => row))
            {
                var (owner, place) = At(row);
                if (place == Heading) selection.AddRange((whole = owner).Findings);
                else if (owner != whole) selection.Add(owner.Findings[place]);
            }
            Selection = selection.ToArray();
            if (rows.Length == 0) return;
            var (group, index) = At(rows[0]);
            (state.SelectedGroup, state.SelectedFingerprint) = (group.Key, index == Heading ? "" : KeyAt(rows[0]));
            state.AlsoSelected = rows.Skip(1).Select(KeyAt).ToList();
        }

        // When the selected finding is gone, as after a fix, the next one in its group takes its place.
        int FindSelection(int indexBefore)
        {
            var group = groups.FindIndex(it => it.Key == state.SelectedGroup);
            var isKept = group >= 0;
            group = Math.Max(group, 0);
            if (groups[group].IsFolded || (isKept && state.SelectedFingerprint == "")) return headingRows[group];

            var findings = groups[group].Findings;
            var index = findings.FindIndex(it => it.Finding.Fingerprint == state.SelectedFingerprint);
            if (index < 0) index = isKept ? Math.Min(indexBefore, findings.Count - 1) : IndexOfWorst(findings);
            return headingRows[group] + 1 + index;
        }

        static int IndexOfWorst(List<FindingInFile> findings)
        {
            var ranks = findings.ConvertAll(it => Severities.Rank(it.Finding.Severity));
            return ranks.IndexOf(ranks.Min());
        }

        sealed class Group
        {
            public Group(string key, int capacity) => (Key, Findings) = (key, new List<FindingInFile>(capacity));

            /// <summary>A file's path on disk, or a rule's id.</summary>
            public string Key { get; }

            public List<FindingInFile> Findings { get; }
            public bool IsFolded { get; set; }

            /// <summary>Of a rule's worst finding.</summary>
            public int Rank { get; set; } = Severities.All.Length;
        }
    }
}
