// The parts of UnityEditor that the package uses. Members that Unity lacks are internal, for the tests.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using StandIn;
using UnityEngine;
using UnityEngine.SceneManagement;
using UnityEngine.UIElements;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class InitializeOnLoadMethodAttribute : Attribute { }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class SettingsProviderAttribute : Attribute { }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class MenuItem : Attribute
    {
        public readonly string menuItem;
        public readonly bool validate;

        public MenuItem(string itemName, bool isValidateFunction = false, int priority = 1000) =>
            (menuItem, validate) = (itemName, isValidateFunction);
    }

    public sealed class MenuCommand
    {
        public Object context;
    }

    public sealed class GenericMenu
    {
        /// <summary>Null for a disabled item.</summary>
        internal Dictionary<string, Action> Items { get; } = new Dictionary<string, Action>();

        internal HashSet<string> Checked { get; } = new HashSet<string>();

        public void AddItem(GUIContent content, bool on, Action run)
        {
            Items.Add(content.text, run);
            if (on) Checked.Add(content.text);
        }

        public void AddDisabledItem(GUIContent content) => Items.Add(content.text, null);
        public void DropDown(Rect position) => Unity.OpenMenu = this;
    }

    public static class EditorApplication
    {
        public static Action update;
        public static Action delayCall;
        public static Action quitting;
        public static Action<string, Rect> projectWindowItemOnGUI;
        public static Action<int, Rect> hierarchyWindowItemOnGUI;
        public static Action hierarchyChanged;
        public static Action<PlayModeStateChange> playModeStateChanged;

        public static bool isCompiling { get; internal set; }
        public static bool isUpdating => false;
        public static bool isPlayingOrWillChangePlaymode => isPlaying;

        public static bool isPlaying
        {
            get => Unity.Memory.IsPlaying;
            set => Unity.Memory.IsPlaying = value;
        }

        public static void RepaintProjectWindow() => Unity.CheckThread();
        public static void RepaintHierarchyWindow() => Unity.CheckThread();
    }

    public enum PlayModeStateChange { EnteredEditMode, ExitingEditMode, EnteredPlayMode }

    public static class EditorPrefs
    {
        public static int GetInt(string key, int fallback) => int.Parse(SessionState.GetString("prefs/" + key, $"{fallback}"));
        public static bool GetBool(string key, bool fallback) => GetInt(key, fallback ? 1 : 0) != 0;
        internal static void SetInt(string key, int value) => SessionState.SetString("prefs/" + key, $"{value}");
    }

    public static class AssemblyReloadEvents
    {
        public static Action beforeAssemblyReload;
    }

    public static class SessionState
    {
        public static string GetString(string key, string fallback) =>
            Unity.Memory.Values.GetValueOrDefault(key, fallback);
        public static void SetString(string key, string value) => Unity.Memory.Values[key] = value;
    }

    public static class EditorUserSettings
    {
        public static string GetConfigValue(string name) => SessionState.GetString("user/" + name, null);
        public static void SetConfigValue(string name, string value) => SessionState.SetString("user/" + name, value);
    }

    public static class Selection
    {
        public static string[] assetGUIDs { get; internal set; } = Array.Empty<string>();
        public static Object activeObject { get; set; }
    }

    public class AssetPostprocessor { }

    public static class AssetDatabase
    {
        public static bool IsAssetImportWorkerProcess() => Unity.Memory.IsImportWorker;
        public static string GUIDToAssetPath(string guid) => guid.Substring(GuidOf("").Length);
        public static string GetAssetPath(Object asset) => asset.AssetPath;
        public static void Refresh() => Unity.ImportScripts();

        public static T LoadAssetAtPath<T>(string path) where T : Object, new() =>
            File.Exists(Unity.OnDisk(path)) ? new T() : null;

        public static bool MakeEditable(string[] paths)
        {
            foreach (var path in paths.Where(path => Unity.Memory.HasVersionControl && !Path.IsPathRooted(path)))
            {
                new FileInfo(Unity.OnDisk(path)).IsReadOnly = false;
            }
            return true;
        }

        public static Object[] LoadAllAssetsAtPath(string path) => SceneManager.Saved[path];

        public static bool TryGetGUIDAndLocalFileIdentifier(Object obj, out string guid, out long localId)
        {
            (guid, localId) = (GuidOf(obj.AssetPath), obj.FileId);
            return obj.AssetPath != "";
        }

        /// <summary>Like Unity's, it knows neither a path on disk, nor a .meta file, nor a text among the settings.</summary>
        public static Object LoadMainAssetAtPath(string path) =>
            Path.IsPathRooted(path) || path.EndsWith(".meta") || path.StartsWith("ProjectSettings/") || !File.Exists(Unity.OnDisk(path))
                ? null
                : new Object { AssetPath = path };

        internal static string GuidOf(string path) => $"{Unity.Memory.Root}|{path}";
    }

    public static class FileUtil
    {
        /// <summary>Absolute inside a package, and as it was given elsewhere.</summary>
        public static string GetPhysicalPath(string path)
        {
            var package = Unity.Memory.Packages.FirstOrDefault(each => (path + "/").StartsWith(each.Key + "/"));
            return package.Key == null ? path : package.Value + path.Substring(package.Key.Length);
        }

        public static string GetLogicalPath(string path)
        {
            var package = Unity.Memory.Packages.FirstOrDefault(each => (path + "/").StartsWith(each.Value + "/"));
            return package.Key == null ? path : package.Key + path.Substring(package.Value.Length);
        }
    }

    public class MonoScript : Object
    {
        public static MonoScript FromMonoBehaviour(MonoBehaviour behaviour) =>
            new MonoScript { AssetPath = behaviour.ScriptPath };
    }

    public class AssetImporter : Object
    {
        public string assetPath { get; internal set; }
    }

    public class MonoImporter : AssetImporter { }

    public class Editor : ScriptableObject
    {
        public static Action<Editor> finishedDefaultHeaderGUI;

        public Object[] targets { get; internal set; }
        public Object target => targets[0];

        public void Repaint() => Unity.CheckThread();
    }

    public interface IHasCustomMenu
    {
        void AddItemsToMenu(GenericMenu menu);
    }

    public class EditorWindow : ScriptableObject
    {
        Rect place = new Rect(0, 0, 320, 550);

        public VisualElement rootVisualElement { get; } = new VisualElement();
        public Vector2 minSize { get; set; }
        public GUIContent titleContent { get; set; }

        public Rect position
        {
            get => place;
            set
            {
                place = value;
                if (Unity.Window == this) Unity.Memory.WindowSize = value.size;
            }
        }

        public static T GetWindow<T>() where T : EditorWindow =>
            (T)(Unity.Window ?? Unity.OpenWindow(typeof(T)));

        public static EditorWindow focusedWindow => Unity.Memory.IsFocusElsewhere ? null : Unity.Window;
        public static bool HasOpenInstances<T>() where T : EditorWindow => Unity.Window is T;
        public void Show() => Unity.ShowWindow(this);
        public void Close() => Unity.CloseWindow();
    }

    public enum SettingsScope { User, Project }

    public class SettingsProvider
    {
        public SettingsProvider(string path, SettingsScope scopes, IEnumerable<string> keywords) => settingsPath = path;

        public string settingsPath { get; }

        public virtual void OnActivate(string searchContext, VisualElement rootElement) { }
        public virtual void OnDeactivate() { }
    }

    public static class SettingsService
    {
        public static void OpenProjectSettings(string path) => Unity.OpenSettings(path);
        public static void OpenUserPreferences(string path) => Unity.OpenSettings(path);
    }

    public static class ObjectNames
    {
        public static string NicifyVariableName(string name)
        {
            var words = Regex.Replace(Regex.Replace(name, "^(m_|_)", ""), "(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])", " ");
            return words == "" ? "" : char.ToUpperInvariant(words[0]) + words.Substring(1);
        }
    }

    public static class EditorStyles
    {
        public static GUIStyle wordWrappedLabel { get; } = new GUIStyle();
    }

    public static class EditorGUI
    {
        public static void DrawRect(Rect rect, Color color) => Unity.CheckThread();
    }

    public static class EditorGUIUtility
    {
        public static bool isProSkin { get; internal set; }

        public static Object Load(string path) => new Font();
        public static GUIContent IconContent(string name) => new GUIContent("", new Texture2D { Name = name });
        public static Rect GetMainWindowPosition() => new Rect(0, 0, 1920, 1080);
        public static void PingObject(Object asset) => Unity.CheckThread();
    }

    public static class EditorUtility
    {
        public static bool scriptCompilationFailed => Unity.Memory.HasCompileErrors;

        public static bool IsPersistent(Object target) => target.AssetPath != "";
        public static Object InstanceIDToObject(int id) => GameObject.All[id];
        public static string SaveFilePanel(string title, string directory, string name, string extension) => Unity.SavesTo;
        public static bool DisplayCancelableProgressBar(string title, string info, float progress) => !Unity.Agrees;
        public static void ClearProgressBar() => Unity.CheckThread();
        public static void OpenWithDefaultApp(string path) => Unity.Opened.Add(path);
        public static bool DisplayDialog(string title, string message, string ok, string cancel) =>
            Unity.Answers.Count > 0 ? Unity.Answers.Dequeue() : Unity.Agrees;
    }
}

namespace UnityEditorInternal
{
    public static class InternalEditorUtility
    {
        public static bool isApplicationActive => !Unity.Memory.IsInBackground;

        public static void OpenFileAtLineExternal(string path, int line) => Unity.Opened.Add($"{path}:{line}");
    }
}
