using Linesman.UI;
using UnityEditor;
using UnityEngine.UIElements;

namespace Linesman.Integration
{
    internal sealed class ProjectSettingsPage : SettingsProvider
    {
        const string Path = "Project/Linesman";

        SettingsPage page;

        ProjectSettingsPage() : base(Path, SettingsScope.Project, new[] { "review", "rules", "exclude", "lint" })
        {
        }

        public static void Open() => SettingsService.OpenProjectSettings(Path);

        public override void OnActivate(string searchContext, VisualElement rootElement)
        {
            page = new SettingsPage(EditorSession.Current);
            AddSwitch("Review scripts when they are saved", PersonalSettings.ReviewOnSave);
            AddSwitch("Review the project when Unity starts", PersonalSettings.ReviewOnStart);
            AddSwitch("Show badges in the Project window and the Hierarchy", PersonalSettings.Badges);
            AddSwitch("Stop a player build on a blocker", PersonalSettings.CheckBeforeBuild);
            rootElement.Add(page);
        }

        public override void OnDeactivate()
        {
            page?.Dispose();
            page = null;
        }

        [SettingsProvider]
        static SettingsProvider Create() => new ProjectSettingsPage();

        void AddSwitch(string title, PersonalSettings.Switch setting) =>
            page.AddSwitch(title, setting.IsOn, setting.Set);
    }
}
