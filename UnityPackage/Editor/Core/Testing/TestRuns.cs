using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>
    /// The test run that is going on, whether Linesman or Unity's own window started it. Unity runs one
    /// mode at a time, so a plan's batches take turns, and their reports are explained together.
    /// </summary>
    internal sealed class TestRuns
    {
        const string UnitysOwn = "the Test Runner's tests";

        readonly Session session;
        readonly List<TestBatch> batches = new List<TestBatch>();
        readonly List<TestReport> reports = new List<TestReport>();
        Stage stage;
        Job lookUp;
        string[] notes = Array.Empty<string>();
        string id = "";
        int revision;
        bool needsImport;

        public TestRuns(Session session) => this.session = session;

        enum Stage { Idle, LookingUp, Waiting, InUnity }

        /// <summary>The last that the user asked Linesman for, or null.</summary>
        public TestPlan Plan { get; private set; }

        /// <summary>Whether the current or last run is that of <see cref="Plan"/>.</summary>
        public bool IsOwn { get; private set; }

        public RunMode Mode { get; private set; }

        /// <summary>Null until Unity has begun the batch.</summary>
        public TestProgress Progress { get; private set; }

        public Obstacle Obstacle { get; private set; }

        /// <summary>Why the last run came to no proper end, or null.</summary>
        public Error Interruption { get; private set; }

        public bool IsRunning => stage != Stage.Idle;
        public bool IsLookingUp => stage == Stage.LookingUp;
        public bool CanStart => Runner != null && !IsRunning;
        public string Subject => IsOwn ? Plan.Subject : UnitysOwn;

        ITestRunner Runner => session.Host.TestRunner;

        public void Start(TestPlan plan)
        {
            if (!CanStart) return;
            (Plan, IsOwn) = (plan, true);
            Begin(plan.Scripts.Length > 0 ? Stage.LookingUp : Stage.Waiting);
            batches.AddRange(plan.Batches);
            needsImport = true;
            session.NotifyChanged();
        }

        public void Stop()
        {
            if (!IsRunning) return;
            var goesOn = stage == Stage.InUnity && !(IsOwn && Runner.Cancel(id, Mode));
            if (!goesOn) Interrupt("The run was stopped.");
            else Interrupt("Linesman cannot stop this run.", "Its results will appear here if Unity finishes it.");
        }

        public void DismissInterruption()
        {
            Interruption = null;
            session.NotifyChanged();
        }

        public void Tick()
        {
            if (!IsRunning) return;
            if (Runner == null) Interrupt("The Test Framework has been removed.");
            else if (stage == Stage.LookingUp) lookUp ??= LookUp();
            else if (stage == Stage.Waiting) LaunchWhenReady();
            else if (Runner.IsSurelyIdle) Vanished();
        }

        /// <param name="announced">The full names of the tests, perhaps with some that will not run.</param>
        public void RunStarted(RunMode mode, IEnumerable<string> announced)
        {
            if (stage == Stage.Idle)
            {
                Begin(Stage.InUnity);
                (IsOwn, revision) = (false, session.Explanations.Changes.Revision);
            }
            if (stage != Stage.InUnity || !IsOwn) Mode = mode;
            // Linesman's own run goes on waiting for its turn.
            if (stage != Stage.InUnity) return;
            Progress = new TestProgress(IsOwn ? batches[0].CountAmong(announced) : 0);
            session.NotifyChanged();
        }

        public void TestStarted(string name)
        {
            if (Progress == null) return;
            Progress.CurrentTest = name;
            session.NotifyProgressed();
        }

        public void TestFinished(bool hasFailed)
        {
            if (Progress == null) return;
            Progress.Count(hasFailed);
            session.NotifyProgressed();
        }

        public void RunFinished(string xml, string[] failed)
        {
            var report = TestReport.Store(session.Host.ProjectRoot, Mode, xml, failed);
            if (stage != Stage.InUnity || !IsOwn)
            {
                // This may also be a run that could not be stopped, with another waiting for it.
                Interruption = null;
                if (stage == Stage.InUnity) Enter(Stage.Idle);
                session.Explanations.ShowRun(new Sources(UnitysOwn, revision) { Reports = new[] { report } }, false);
                return;
            }
            var changes = session.Explanations.Changes;
            var isGreen = batches[0].IsEverything && failed.Length == 0 && Progress?.Done > 0;
            if (isGreen && revision == changes.Revision) changes.MarkGreen(Mode);
            reports.Add(report);
            batches.RemoveAt(0);
            if (batches.Count > 0) Enter(Stage.Waiting);
            else End();
        }

        public void RunBroke(string message)
        {
            if (stage == Stage.InUnity) Interrupt(message, "The Console may say more.");
        }

        public void Save(BinaryWriter writer)
        {
            writer.Write((int)stage);
            writer.WriteOptional(Plan, plan => plan.Write(writer));
            writer.Write(needsImport);
            writer.Write(IsOwn);
            writer.Write((int)Mode);
            writer.Write(id);
            writer.Write(revision);
            writer.WriteEach(notes, writer.Write);
            writer.WriteEach(batches, batch => batch.Write(writer));
            writer.WriteEach(reports, report => report.Write(writer));
            writer.WriteOptional(Progress, progress => progress.Write(writer));
            writer.WriteOptional(Interruption, writer.WriteError);
        }

        public void Restore(BinaryReader reader)
        {
            (stage, Plan) = ((Stage)reader.ReadInt32(), reader.ReadOptional(() => TestPlan.Read(reader)));
            (needsImport, IsOwn, Mode) = (reader.ReadBoolean(), reader.ReadBoolean(), (RunMode)reader.ReadInt32());
            (id, revision, notes) = (reader.ReadString(), reader.ReadInt32(), reader.ReadEach(reader.ReadString));
            batches.AddRange(reader.ReadEach(() => TestBatch.Read(reader)));
            reports.AddRange(reader.ReadEach(() => TestReport.Read(reader)));
            Progress = reader.ReadOptional(() => TestProgress.Read(reader));
            Interruption = reader.ReadOptional(reader.ReadError);
        }

        void Begin(Stage first)
        {
            End();
            (Interruption, notes) = (null, Array.Empty<string>());
            session.Explanations.ClosePasted();
            Enter(first);
        }

        Job LookUp()
        {
            var root = session.Host.ProjectRoot;
            var paths = Plan.Scripts.Select(script => DiskPath.Relative(root, script)).ToArray();
            return session.Jobs.Ask(Request.RelatedTests(root, paths), job =>
            {
                if (job.Error != null)
                {
                    Interrupt(job.Error.Message, job.Error.Hint);
                    return;
                }
                notes = job.Response.RelatedTests.Notes;
                batches.AddRange(TestPlan.BatchesOf(job.Response.RelatedTests));
                if (batches.Count > 0) Enter(Stage.Waiting);
                else Interrupt($"No test reaches {Wording.Few(paths)}.", string.Join(" ", notes));
            });
        }

        void LaunchWhenReady()
        {
            var before = Obstacle;
            Obstacle = Runner.Obstacle;
            if (needsImport && Obstacle is Obstacle.None or Obstacle.CompileErrors)
            {
                // With Auto Refresh off, Unity would test the scripts as they were before the last edit.
                (needsImport, Obstacle) = (false, before);
                session.Imports.Refresh();
            }
            else if (Obstacle == Obstacle.None)
            {
                if (reports.Count == 0) revision = session.Explanations.Changes.Revision;
                (Mode, id) = (batches[0].Mode, "");
                // Any errors on record were a player build's, and would hide the results.
                session.Explanations.Compiled(Array.Empty<string>());
                // First, because a runner that fails to start says so at once.
                Enter(Stage.InUnity);
                id = Runner.Start(batches[0]);
            }
            else if (Obstacle == Obstacle.CompileErrors)
            {
                // Unity would run the last assemblies that compiled, and might find them green.
                if (session.Explanations.HasCompileErrors) End();
                else Interrupt("The scripts do not compile.", "Copy an error from the Console, and paste it here.");
            }
            else if (Obstacle != before)
            {
                session.NotifyChanged();
            }
        }

        void Vanished()
        {
            if (!IsOwn) End();
            else if (Progress == null) Interrupt("The run was cancelled before it began, as when saving scenes is.");
            else Interrupt("The run was cancelled in Unity, or Play mode was stopped.");
        }

        void Interrupt(string message, string hint = "")
        {
            Interruption = new Error(Error.Cancelled, message, hint);
            End();
        }

        /// <summary>Hands on the reports that there are, saying so if a batch is missing.</summary>
        void End()
        {
            var sources = new Sources(Subject, revision)
            {
                Reports = reports.ToArray(),
                Notes = notes,
                IsPartial = batches.Count > 0,
            };
            batches.Clear();
            reports.Clear();
            if (sources.Reports.Length > 0) session.Explanations.ShowRun(sources, isAskedFor: !sources.IsPartial);
            Enter(Stage.Idle);
        }

        void Enter(Stage next)
        {
            lookUp?.Release();
            (stage, lookUp, Progress, Obstacle) = (next, null, null, Obstacle.None);
            session.NotifyChanged();
        }
    }
}
