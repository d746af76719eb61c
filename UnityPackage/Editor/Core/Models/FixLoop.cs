using System;
using System.IO;

namespace Linesman.Core
{
    /// <summary>
    /// The project's latest fix, which the core tries in a scratch copy. The core keeps it on disk, and
    /// each question ends a job, so only a job that is working has to cross a domain reload.
    /// </summary>
    internal sealed class FixLoop
    {
        static readonly TimeSpan WatchInterval = TimeSpan.FromSeconds(1);

        readonly Session session;
        readonly Consent consent;
        FixRequest unsent;
        Job work;
        Job reading;
        FixRun known;
        DateTime nextReading;

        public FixLoop(Session session)
        {
            this.session = session;
            consent = new Consent(session, Granted, Fail);
        }

        public event Action Started;

        // Both last until Unity quits. In UserSettings, a repository could bring them along.
        public bool AsksOnlyAboutRisks { get; set; }
        public bool AllowsTestEdits { get; set; }

        /// <summary>Null if there has been none, or it has not been read.</summary>
        public FixRun Run => work?.Progress?.Fix ?? known;

        /// <summary>Why the last request failed or was not sent, or null.</summary>
        public Error Error { get; private set; }

        public Placeholder Notice => consent.Notice;
        public bool IsWorking => work != null || (unsent != null && Error == null);
        public bool IsCancelling { get; private set; }
        public bool IsReading => reading?.IsRunning == true;

        /// <summary>Null unless a request is held back for want of a model.</summary>
        public Command Retry => unsent == null ? null : new Command("Try again", () => Send(unsent));

        /// <summary>For a card. The new fix takes the place of the last.</summary>
        public Command StartCommand(Func<FixTarget> target, bool isPossible = true) =>
            new Command("Fix and verify", () => Start(target()), isPossible && !IsWorking);

        public void Decide(FixDecision decision) => Send(FixRequest.Continue(Run, decision));

        /// <summary>Ends a fix that is waiting or interrupted. That needs no model.</summary>
        public void Stop() => Launch(FixRequest.Continue(Run, FixDecision.Stop()));

        /// <summary>Ends the work and its Unity. The fix can be resumed.</summary>
        public void Cancel()
        {
            consent.Drop();
            (unsent, Error, IsCancelling) = (null, null, work != null);
            work?.Cancel();
            session.NotifyChanged();
        }

        public void DismissError()
        {
            (unsent, Error) = (null, null);
            Read();
            session.NotifyChanged();
        }

        /// <summary>Also finds a fix from before Unity started, or from the command line.</summary>
        public void Read()
        {
            if (work != null || unsent != null || IsReading) return;
            reading = session.Jobs.Ask(FixRequest.Latest(session.Host.ProjectRoot), job =>
            {
                (known, nextReading) = (job.Response?.LatestFix.Fix, DateTime.UtcNow + WatchInterval);
                Error ??= job.Error;
                session.NotifyChanged();
            });
        }

        public void ReadIfUnknown()
        {
            if (reading == null && known == null) Read();
        }

        /// <summary>Follows a fix that another process is working on.</summary>
        public void Tick()
        {
            if (known?.State == FixStates.Running && DateTime.UtcNow >= nextReading) Read();
        }

        public void Save(BinaryWriter writer)
        {
            writer.Write(AsksOnlyAboutRisks);
            writer.Write(AllowsTestEdits);
            writer.Write(IsCancelling);
            writer.WriteOptional(Error, writer.WriteError);
            writer.WriteOptional(work, job => writer.Write(job.HandOver()));
            // JSON after all: it holds a whole finding, and is there only while the user has a banner to answer.
            writer.WriteOptional(unsent, request => writer.WriteEach(Json.Write(request), writer.Write));
        }

        public void Restore(BinaryReader reader)
        {
            (AsksOnlyAboutRisks, AllowsTestEdits) = (reader.ReadBoolean(), reader.ReadBoolean());
            (IsCancelling, Error) = (reader.ReadBoolean(), reader.ReadOptional(reader.ReadError));
            work = reader.ReadOptional(() => session.Jobs.Resume(reader.ReadUInt64(), Finished));
            unsent = reader.ReadOptional(() => Json.Read<FixRequest>(reader.ReadEach(reader.ReadByte)));
            if (IsCancelling) work.Cancel();
            if (unsent != null && Error == null) consent.Seek();
        }

        void Start(FixTarget target)
        {
            var request = FixRequest.Start(session.Host.ProjectRoot, target);
            (request.AsksOnlyAboutRisks, request.AllowsTestEdits) = (AsksOnlyAboutRisks, AllowsTestEdits);
            DropReading();
            known = null;
            Send(request);
            Started?.Invoke();
        }

        // An answer leads to the next request to the model, which may be another model by now.
        void Send(FixRequest request)
        {
            (unsent, Error) = (request, null);
            if (session.ModelSwitch.IsOn) consent.Seek();
            else Error = new Error(Error.BadSettings, "The model is switched off.", "Set Model: on in the toolbar.");
            session.NotifyChanged();
        }

        void Granted(Destination destination)
        {
            if (destination == null) Fail(session.Preferences.NoModelError);
            else Launch(unsent);
        }

        void Launch(FixRequest request)
        {
            DropReading();
            (unsent, Error, work) = (null, null, session.Jobs.Start(request, Finished));
            session.NotifyChanged();
        }

        void Finished(Job job)
        {
            job.Release();
            (known, work, IsCancelling) = (job.Response?.FixRun ?? Run, null, false);
            if (job.Error != null) Read();
            Fail(job.Error?.Code == Error.Cancelled ? null : job.Error);
        }

        void Fail(Error cause)
        {
            Error = cause;
            session.NotifyChanged();
        }

        void DropReading()
        {
            reading?.Release();
            reading = null;
        }
    }
}
