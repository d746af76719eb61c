using System.Collections.Generic;
using System.IO;

namespace Linesman.Core
{
    /// <summary>The project's linesman.toml, which only the core reads and writes.</summary>
    internal sealed class TeamSettings
    {
        const string FileName = "linesman.toml";

        readonly Session session;

        // For each running write, whether it excludes a path.
        readonly Dictionary<Job, bool> writes = new Dictionary<Job, bool>();
        Job read;

        public TeamSettings(Session session) => this.session = session;

        /// <summary>Null until loaded, and while the file cannot be read.</summary>
        public SettingsView View { get; private set; }

        public Error Error { get; private set; }

        public void Load()
        {
            read?.Release();
            read = session.Jobs.Ask(Request.Settings(session.Host.ProjectRoot), job =>
            {
                (View, Error) = (job.Response?.Settings, job.Error);
                session.NotifyChanged();
            });
        }

        /// <summary>Writes the change, then brings the results in line with it.</summary>
        public void Change(SettingsChange change)
        {
            session.Host.CheckOut(new[] { DiskPath.Of(session.Host.ProjectRoot, FileName) });
            var job = session.Jobs.Start(Request.Settings(session.Host.ProjectRoot, change), Written);
            writes.Add(job, change.Path != null);
            session.SetNotice(null);
        }

        public void Save(BinaryWriter writer) => writer.WriteEach(writes, write =>
        {
            writer.Write(write.Key.HandOver());
            writer.Write(write.Value);
        });

        public void Restore(BinaryReader reader)
        {
            foreach (var (id, excludes) in reader.ReadEach(() => (reader.ReadUInt64(), reader.ReadBoolean())))
            {
                writes.Add(session.Jobs.Resume(id, Written), excludes);
            }
        }

        void Written(Job job)
        {
            writes.Remove(job, out var excludes);
            job.Release();
            Load();
            if (job.Error != null) session.SetNotice(job.Error);
            else session.Reconsider(afterExclusion: excludes);
        }
    }
}
