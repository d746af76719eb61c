using System;

namespace Linesman.Core
{
    /// <summary>The last step before code is sent: the user must have agreed to where it is about to go.</summary>
    internal sealed class Consent
    {
        const string AgreedKey = "Linesman.AgreedDestination";

        readonly Session session;
        readonly Action<Destination> granted;
        readonly Action<Error> failed;
        object attempt;
        Destination unagreed;

        /// <param name="granted">Gets null if no model is set up.</param>
        public Consent(Session session, Action<Destination> granted, Action<Error> failed) =>
            (this.session, this.granted, this.failed) = (session, granted, failed);

        /// <summary>Null unless the user has to answer.</summary>
        public Placeholder Notice => unagreed == null
            ? null
            : new Placeholder(
                "Before anything is sent",
                $"{unagreed.Notice} It gets the code in question and what is looked up for it, with secrets masked. "
                + "Linesman asks again if the destination changes.",
                new Command("Send code", Agree),
                new Command("Use rules only", session.ModelSwitch.TurnOff));

        public void Seek()
        {
            var own = attempt = new object();
            unagreed = null;
            session.Preferences.Load(error =>
            {
                if (attempt != own) return;
                var destination = session.Preferences.View?.Destination;
                if (error != null) failed(error);
                else if (destination == null || IsAgreed(destination)) granted(destination);
                else unagreed = destination;
            });
        }

        public void Drop() => (attempt, unagreed) = (null, null);

        // The model counts too: a local server may pass one of its models on to a host.
        static string Identity(Destination to) => $"{to.Provider} {to.BaseUrl} {to.Model}";

        bool IsAgreed(Destination destination) => session.Host.GetSetting(AgreedKey) == Identity(destination);

        void Agree()
        {
            session.Host.SetSetting(AgreedKey, Identity(unagreed));
            Seek();
            session.NotifyChanged();
        }
    }
}
