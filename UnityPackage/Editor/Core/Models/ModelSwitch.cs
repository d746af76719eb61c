using System;

namespace Linesman.Core
{
    /// <summary>Whether this user lets a model see this project. It is off until they say so.</summary>
    internal sealed class ModelSwitch
    {
        const string Key = "Linesman.Model";

        static readonly string[] Options = { "Model: off", "Model: on", "Model: deep" };

        readonly Session session;

        public ModelSwitch(Session session) => this.session = session;

        /// <summary>One of <see cref="ModelUses"/>.</summary>
        public string Use => ModelUses.All[Selected];

        public bool IsOn => Use != ModelUses.Off;
        public Choice Choice => new Choice("model", "", Options, Selected, Select);

        int Selected => Math.Max(0, Array.IndexOf(ModelUses.All, session.Host.GetSetting(Key)));

        public void TurnOff() => Select(0);

        void Select(int option)
        {
            session.Host.SetSetting(Key, ModelUses.All[option]);
            if (!IsOn)
            {
                session.Reviews.Model.Cancel();
                session.Commit.Reviews.Model.Cancel();
                session.Explanations.SkipModel();
                session.Fix.Cancel();
                if (session.Question.IsPending) session.Question.Repeat();
            }
            session.NotifyChanged();
        }
    }
}
