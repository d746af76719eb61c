using System;
using System.Collections.Generic;

namespace Linesman.Core
{
    /// <summary>Drives the jobs of one domain. Callbacks run inside <see cref="Tick"/>.</summary>
    internal sealed class JobRunner
    {
        readonly List<Job> jobs = new List<Job>();
        readonly Action progressed;
        Request opening;

        /// <param name="opening">Sent along with the first request, so an idle Editor never loads the library.</param>
        public JobRunner(Request opening, Action progressed)
        {
            this.opening = opening;
            this.progressed = progressed;
        }

        public bool IsBusy => jobs.Exists(job => job.IsRunning);
        public IReadOnlyList<Job> All => jobs;

        /// <summary>The caller must release the job or hand it over.</summary>
        public Job Start(IRequest request, Action<Job> finished)
        {
            if (opening != null) jobs.Add(new Job(opening, job => job.Release()));
            opening = null;
            return Add(new Job(request, finished));
        }

        /// <summary>Starts a job that releases itself when it has answered.</summary>
        public Job Ask(IRequest request, Action<Job> answered) => Start(request, job =>
        {
            job.Release();
            answered(job);
        });

        public Job Resume(ulong id, Action<Job> finished) => Add(new Job(id, finished));

        public void Tick()
        {
            // By index, because a callback may start a job.
            for (var i = 0; i < jobs.Count; i++) jobs[i].Advance(progressed);
            jobs.RemoveAll(job => job.IsGone);
        }

        /// <summary>Releases every job that was not handed over.</summary>
        public void Close()
        {
            foreach (var job in jobs) job.Close();
            jobs.Clear();
        }

        Job Add(Job job)
        {
            jobs.Add(job);
            return job;
        }
    }
}
