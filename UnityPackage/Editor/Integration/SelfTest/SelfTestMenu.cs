using System.Collections.Generic;
using Linesman.Core;
using UnityEditor;
using UnityEngine;

namespace Linesman.Integration
{
    internal static class SelfTestMenu
    {
        const string Item = "Tools/Linesman/Run self-test";
        const int MaxShownLength = 1000;

        static SelfTest test;
        static IEnumerator<object> steps;

        [MenuItem(Item, true)]
        static bool CanRun() => steps == null;

        [MenuItem(Item)]
        static void Run()
        {
            test = new SelfTest();
            steps = test.Run();
            EditorApplication.update += Advance;
            AssemblyReloadEvents.beforeAssemblyReload += Stop;
        }

        static void Advance()
        {
            if (steps.MoveNext()) return;
            Stop();
            var report = test.Report;
            if (EditorUtility.DisplayDialog("Linesman", Wording.Start(report, MaxShownLength), "Copy the report", "Close"))
            {
                GUIUtility.systemCopyBuffer = report;
            }
        }

        static void Stop()
        {
            EditorApplication.update -= Advance;
            AssemblyReloadEvents.beforeAssemblyReload -= Stop;
            steps.Dispose();
            steps = null;
        }
    }
}
