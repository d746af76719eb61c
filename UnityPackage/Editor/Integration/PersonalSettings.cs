namespace Linesman.Integration
{
    /// <summary>One user's switches for one project, which Unity keeps in UserSettings.</summary>
    internal static class PersonalSettings
    {
        public static readonly Switch ReviewOnSave = new Switch("Linesman.ReviewOnSave", false);
        public static readonly Switch Badges = new Switch("Linesman.Badges", true);
        public static readonly Switch CheckBeforeBuild = new Switch("Linesman.CheckBeforeBuild", false);

        /// <summary>The first review turns it on, so an Editor that has never used Linesman loads nothing.</summary>
        public static readonly Switch ReviewOnStart = new Switch("Linesman.ReviewOnStart", false);

        internal sealed class Switch
        {
            readonly string key;
            readonly bool isOnByDefault;

            public Switch(string key, bool isOnByDefault) => (this.key, this.isOnByDefault) = (key, isOnByDefault);

            public bool IsOn =>
                bool.TryParse(StoredSettings.Get(key), out var isOn) ? isOn : isOnByDefault;

            public void TurnOnUnlessSet()
            {
                if (StoredSettings.Get(key) == null) Set(true);
            }

            public void Set(bool isOn)
            {
                StoredSettings.Set(key, isOn.ToString());
                Integration.Badges.Repaint();
            }
        }
    }
}
