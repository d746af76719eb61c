// Linesman puts this folder here for the length of a batch run. If you find it, you can delete it.

using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.Build.Player;
using UnityEditor.Build.Reporting;
using UnityEditor.Compilation;

namespace Linesman.Batch
{
    internal static class Commands
    {
        // The compilation comes after this returns, so Unity is started without -quit.
        public static void CompileClean()
        {
            var hasErrors = false;
            CompilationPipeline.assemblyCompilationFinished += (assembly, messages) =>
            {
                foreach (var error in messages.Where(each => each.type == CompilerMessageType.Error))
                {
                    // Unity may be ended before it has logged them.
                    Console.WriteLine(error.message);
                    hasErrors = true;
                }
            };
            CompilationPipeline.compilationFinished += context =>
            {
                Finish(!hasErrors);
                EditorApplication.Exit(0);
            };
            CompilationPipeline.RequestScriptCompilation(RequestScriptCompilationOptions.CleanBuildCache);
        }

        public static void CompilePlayer()
        {
            if (!HasTarget(out var target)) return;
            var settings = new ScriptCompilationSettings { target = target, group = BuildPipeline.GetBuildTargetGroup(target) };
            Finish(PlayerBuildInterface.CompilePlayerScripts(settings, "Temp/LinesmanPlayerScripts").assemblies.Count > 0);
        }

        public static void Build()
        {
            if (!HasTarget(out var target)) return;
            var output = Environment.GetEnvironmentVariable("LINESMAN_BATCH_OUTPUT");
            var scenes = EditorBuildSettings.scenes.Where(scene => scene.enabled).Select(scene => scene.path).ToArray();
            var wasBundle = EditorUserBuildSettings.buildAppBundle;
            EditorUserBuildSettings.buildAppBundle = output.EndsWith(".aab", StringComparison.OrdinalIgnoreCase);
            var report = BuildPipeline.BuildPlayer(new BuildPlayerOptions
            {
                scenes = scenes,
                locationPathName = output,
                target = target,
                targetGroup = BuildPipeline.GetBuildTargetGroup(target),
            });
            EditorUserBuildSettings.buildAppBundle = wasBundle;
            Finish(report.summary.result == BuildResult.Succeeded);
        }

        // Without a platform's module, Unity stays on the target that the project last had.
        static bool HasTarget(out BuildTarget target)
        {
            target = EditorUserBuildSettings.activeBuildTarget;
            var wanted = Environment.GetCommandLineArgs().SkipWhile(each => each != "-buildTarget").ElementAtOrDefault(1);
            var name = target == BuildTarget.StandaloneWindows64 ? "Win64"
                : target == BuildTarget.StandaloneOSX ? "OSXUniversal"
                : target == BuildTarget.StandaloneLinux64 ? "Linux64"
                : target == BuildTarget.iOS ? "iOS"
                : target.ToString();
            if (wanted == null || wanted == name) return true;
            Console.WriteLine($"Error building player because build target was unsupported: Unity is on {name}, not {wanted}.");
            Finish(false);
            return false;
        }

        // The receipt is the proof that the work was done: exit code 0 is not.
        static void Finish(bool succeeded)
        {
            if (succeeded) File.WriteAllText(Environment.GetEnvironmentVariable("LINESMAN_BATCH_RECEIPT"), "");
            else EditorApplication.Exit(1);
        }
    }
}
