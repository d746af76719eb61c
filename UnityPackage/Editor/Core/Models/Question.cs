using System;
using System.IO;

namespace Linesman.Core
{
    /// <summary>The latest question or snippet from the Ask box, and what has come of it.</summary>
    internal sealed class Question
    {
        readonly Session session;
        readonly Consent consent;
        string[] files = Array.Empty<string>();
        Job job;
        Error failure;

        public Question(Session session)
        {
            this.session = session;
            consent = new Consent(session, destination => Send(destination != null), error => failure = error);
        }

        /// <summary>Empty if there is no question.</summary>
        public string Text { get; private set; } = "";

        /// <summary>Whether it was sent with the model switched off.</summary>
        public bool IsForRulesOnly { get; private set; }

        public Answer Answer => job?.Response?.Answer;
        public Error Error => job?.Error ?? failure;
        public JobProgress Progress => job?.Progress;
        public Placeholder Notice => consent.Notice;
        public bool IsPending => Text != "" && Answer == null && Error == null;

        /// <param name="about">The files that it is about, on disk.</param>
        public void Ask(string text, params string[] about)
        {
            Close();
            (Text, files) = (text, about);
            Begin();
            session.NotifyChanged();
        }

        public void Repeat() => Ask(Text, files);

        public void Close()
        {
            job?.Release();
            consent.Drop();
            (Text, job, failure) = ("", null, null);
            session.NotifyChanged();
        }

        public void Save(BinaryWriter writer)
        {
            writer.Write(Text);
            writer.WriteEach(files, writer.Write);
            writer.Write(IsForRulesOnly);
            writer.WriteOptional(failure, writer.WriteError);
            writer.WriteOptional(job, sent => writer.Write(sent.HandOver()));
        }

        public void Restore(BinaryReader reader)
        {
            (Text, files) = (reader.ReadString(), reader.ReadEach(reader.ReadString));
            IsForRulesOnly = reader.ReadBoolean();
            failure = reader.ReadOptional(reader.ReadError);
            job = reader.ReadOptional(() => session.Jobs.Resume(reader.ReadUInt64(), _ => session.NotifyChanged()));
            if (IsPending && job == null) Begin();
        }

        void Begin()
        {
            IsForRulesOnly = !session.ModelSwitch.IsOn;
            if (IsForRulesOnly) Send(withModel: false);
            else consent.Seek();
        }

        void Send(bool withModel) => job = session.Jobs.Start(
            Request.Ask(session.Host.ProjectRoot, Text, files, noModel: !withModel), _ => session.NotifyChanged());
    }
}
