using System;
using System.Runtime.Serialization;
using System.Threading;
using System.Threading.Tasks;

namespace Linesman.Core
{
    /// <summary>
    /// One request to the core. Its members are for the main thread; native calls and JSON run on the
    /// thread pool, a step at a time. The library holds the result until the job is released, so a
    /// job's id is all that has to survive a domain reload.
    /// </summary>
    internal sealed class Job
    {
        readonly IRequest request;
        readonly Action<Job> finished;

        // Guards id and isClosed, so that a job is never started after its release, or released twice.
        readonly object gate = new object();
        ulong id;
        bool isClosed;

        volatile bool isCancelled;
        ulong seen;
        Task<JobEvent> step;
        Task release;

        public Job(IRequest request, Action<Job> finished)
        {
            this.request = request;
            this.finished = finished;
            step = Task.Run(Step);
        }

        /// <summary>Takes up a job that <see cref="HandOver"/> gave up in an earlier domain.</summary>
        public Job(ulong id, Action<Job> finished)
        {
            this.id = id;
            this.finished = finished;
        }

        public DateTime Started { get; } = DateTime.UtcNow;
        public JobProgress Progress { get; private set; }
        public Response Response { get; private set; }
        public Error Error { get; private set; }
        public bool IsRunning => Response == null && Error == null && release == null;
        public bool IsGone => release != null && release.IsCompleted;

        /// <summary>Stalls the Editor until the job ends, for when no tick will follow.</summary>
        /// <param name="isCancelled">Asked all the while, and told of the progress, which may be null.</param>
        public static Job Await(IRequest request, Func<JobProgress, bool> isCancelled)
        {
            var job = new Job(request, _ => { });
            while (job.IsRunning)
            {
                if (isCancelled(job.Progress)) job.Cancel();
                Thread.Sleep(10);
                job.Advance(() => { });
            }
            job.Close();
            return job;
        }

        /// <summary>Takes in the last step and begins the next. Never waits.</summary>
        public void Advance(Action progressed)
        {
            if (!IsRunning || (step != null && !step.IsCompleted)) return;
            var news = step?.Result;
            (Response, Error) = (news?.Done, news?.Failed);
            step = IsRunning ? Task.Run(Step) : null;
            if (!IsRunning)
            {
                finished(this);
            }
            else if (news?.Progress != null)
            {
                Progress = news.Progress;
                progressed();
            }
        }

        /// <summary>Asks the job to stop. Its callback tells when it has.</summary>
        public void Cancel() => isCancelled = true;

        /// <summary>Cancels the job if it is running. Its callback is not called after this.</summary>
        public void Release() => release ??= Task.Run(Close);

        /// <summary>Leaves the native job to the next domain, and gives its id: 0 if it cannot start.</summary>
        public ulong HandOver()
        {
            lock (gate)
            {
                release = Task.CompletedTask;
                try
                {
                    return Start();
                }
                catch (NativeException)
                {
                    return 0;
                }
                finally
                {
                    isClosed = true;
                }
            }
        }

        /// <summary>Releases the native job before it returns, unless that was handed over.</summary>
        public void Close()
        {
            lock (gate)
            {
                if (!isClosed && id != 0 && NativeLibrary.Problem() == null) NativeLibrary.Release(id);
                isClosed = true;
            }
        }

        ulong Start()
        {
            lock (gate)
            {
                if (isClosed) return 0;
                if (id == 0 && request != null) id = NativeLibrary.Start(Json.Write(request));
                return id;
            }
        }

        JobEvent Step()
        {
            try
            {
                var started = Start();
                if (started == 0) return new JobEvent { Failed = Remedies.LostJob() };
                if (isCancelled) NativeLibrary.Cancel(started);
                var json = NativeLibrary.Poll(started, ref seen);
                return json == null ? null : Json.Read<JobEvent>(json);
            }
            catch (NativeException failure)
            {
                return new JobEvent { Failed = failure.Error };
            }
            catch (SerializationException)
            {
                return new JobEvent { Failed = Remedies.OutdatedLibrary("its answer cannot be read") };
            }
            catch (Exception unexpected)
            {
                // Thrown from here, it would be thrown again on every tick of the Editor.
                return new JobEvent { Failed = Remedies.Fault(unexpected.Message) };
            }
        }
    }
}
