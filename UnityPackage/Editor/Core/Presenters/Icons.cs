using System.IO;

namespace Linesman.Core
{
    /// <summary>The names of Unity's built-in icons.</summary>
    internal static class Icons
    {
        public const string Window = "ViewToolZoom";
        public const string Error = "console.erroricon.sml";
        public const string Warning = "console.warnicon.sml";
        public const string Info = "console.infoicon.sml";
        public const string Passed = "TestPassed";
        public const string Failed = "TestFailed";
        public const string Skipped = "TestIgnored";
        public const string Script = "cs Script Icon";
        public const string GameObject = "GameObject Icon";
        public const string Refresh = "Refresh";
        public const string Play = "PlayButton";
        public const string Filter = "FilterByType";
        public const string Menu = "_Menu";
        public const string Dropdown = "icon dropdown";

        /// <summary>Null for null.</summary>
        public static string OfSeverity(string severity) => severity switch
        {
            Severities.Blocker => Error,
            Severities.Major => Warning,
            Severities.Minor => Info,
            Severities.Praise => Passed,
            _ => null,
        };

        public static string OfFile(string path) => Path.GetExtension(path).ToLowerInvariant() switch
        {
            ".cs" => Script,
            ".prefab" => "Prefab Icon",
            ".unity" => "SceneAsset Icon",
            ".asset" => "ScriptableObject Icon",
            _ => "DefaultAsset Icon",
        };
    }
}
