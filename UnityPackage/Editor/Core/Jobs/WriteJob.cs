using System;
using System.IO;

namespace Linesman.Core
{
    /// <summary>One write at a time, which goes on through a domain reload. A failure becomes the notice.</summary>
    internal sealed class WriteJob
    {
        readonly Session session;
        readonly Action<Response> done;
        Job job;

        public WriteJob(Session session, Action<Response> done) => (this.session, this.done) = (session, done);

        public bool IsRunning => job != null;

        public void Run(IRequest request)
        {
            if (IsRunning) return;
            job = session.Jobs.Start(request, Finished);
            session.SetNotice(null);
        }

        public void Save(BinaryWriter writer) => writer.WriteOptional(job, running => writer.Write(running.HandOver()));

        public void Restore(BinaryReader reader) =>
            job = reader.ReadOptional(() => session.Jobs.Resume(reader.ReadUInt64(), Finished));

        void Finished(Job finished)
        {
            finished.Release();
            job = null;
            if (finished.Error == null) done(finished.Response);
            session.SetNotice(finished.Error ?? session.Notice);
        }
    }
}
