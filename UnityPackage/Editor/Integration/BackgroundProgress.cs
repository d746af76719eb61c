using System;
using System.Collections.Generic;
using System.Linq;
using Linesman.Core;
using UnityEditor;

namespace Linesman.Integration
{
    /// <summary>Shows each long job among Unity's background tasks, where it can be cancelled.</summary>
    internal static class BackgroundProgress
    {
        // A review on save would only make the status bar flicker.
        static readonly TimeSpan Delay = TimeSpan.FromMilliseconds(500);

        static readonly Dictionary<Job, (int Id, JobProgress Shown)> Items = new Dictionary<Job, (int, JobProgress)>();

        public static void Show(IReadOnlyList<Job> jobs)
        {
            if (Items.Count > 0) Remove(job => !job.IsRunning);
            for (var i = 0; i < jobs.Count; i++)
            {
                var job = jobs[i];
                if (!job.IsRunning || job.Progress == null || DateTime.UtcNow - job.Started < Delay) continue;
                if (!Items.TryGetValue(job, out var item)) item.Id = Start(job);
                if (item.Shown == job.Progress || !Progress.Exists(item.Id)) continue;
                Items[job] = (item.Id, job.Progress);
                // Unity takes -1 for work of unknown length.
                var fraction = job.Progress.Total > 0 ? job.Progress.Fraction : -1;
                Progress.Report(item.Id, fraction, Wording.Literal(job.Progress.ToString()));
            }
        }

        public static void Clear() => Remove(_ => true);

        static int Start(Job job)
        {
            var id = Progress.Start("Linesman");
            Progress.RegisterCancelCallback(id, () =>
            {
                job.Cancel();
                return true;
            });
            return id;
        }

        static void Remove(Func<Job, bool> isOver)
        {
            foreach (var job in Items.Keys.Where(isOver).ToArray())
            {
                Items.Remove(job, out var item);
                if (!Progress.Exists(item.Id)) continue;
                // A job goes on through a reload, whatever becomes of its item.
                Progress.UnregisterCancelCallback(item.Id);
                Progress.Remove(item.Id);
            }
        }
    }
}
