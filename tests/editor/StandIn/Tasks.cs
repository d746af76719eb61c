// Background tasks, shortcuts and player builds.

using System;
using System.Collections.Generic;
using UnityEngine;

namespace UnityEditor
{
    public static class Progress
    {
        static int lastId;

        /// <summary>Each item's description, by its id.</summary>
        internal static Dictionary<int, string> Items { get; } = new Dictionary<int, string>();

        internal static Dictionary<int, Func<bool>> CancelButtons { get; } = new Dictionary<int, Func<bool>>();

        public static int Start(string name)
        {
            Items.Add(++lastId, name);
            return lastId;
        }

        public static bool Exists(int id) => Items.ContainsKey(id);
        public static void Report(int id, float progress, string description) => Items[id] = description;
        public static void RegisterCancelCallback(int id, Func<bool> callback) => CancelButtons.Add(id, callback);
        public static void UnregisterCancelCallback(int id) => CancelButtons.Remove(id);
        public static void Remove(int id) => Items.Remove(id);
    }
}

namespace UnityEditor.ShortcutManagement
{
    [Flags]
    public enum ShortcutModifiers { Alt = 1, Shift = 4 }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class ShortcutAttribute : Attribute
    {
        public ShortcutAttribute(string id, KeyCode defaultKeyCode, ShortcutModifiers defaultShortcutModifiers) => Id = id;

        internal string Id { get; }
    }
}

namespace UnityEditor.Build.Reporting
{
    public sealed class BuildReport { }
}

namespace UnityEditor.Build
{
    public interface IPreprocessBuildWithReport
    {
        int callbackOrder { get; }

        void OnPreprocessBuild(Reporting.BuildReport report);
    }

    public class BuildFailedException : Exception
    {
        public BuildFailedException(string message) : base(message) { }
    }
}
