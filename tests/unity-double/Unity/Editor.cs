using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEditor.Compilation;
using UnityEngine;

namespace UnityDouble
{
    /// <summary>An open project: compiles it, then does what the command line asks.</summary>
    internal sealed class Editor : IEditor
    {
        const string ScriptAssemblies = "Library/ScriptAssemblies";

        static readonly Dictionary<string, BuildTarget> BuildOptions = new Dictionary<string, BuildTarget>
        {
            ["-buildWindows64Player"] = BuildTarget.StandaloneWindows64,
            ["-buildOSXUniversalPlayer"] = BuildTarget.StandaloneOSX,
            ["-buildLinux64Player"] = BuildTarget.StandaloneLinux64,
        };

        readonly CommandLine arguments;
        readonly Dictionary<string, Assembly> loaded = new Dictionary<string, Assembly>();
        Action requested;

        public Editor(CommandLine arguments) => this.arguments = arguments;

        public BuildTarget ActiveTarget => Program.Has(Fault.NoModule) ? BuildTarget.StandaloneLinux64 : arguments.Target;

        public int Run()
        {
            if (ActiveTarget == BuildTarget.NoTarget) return Program.Abort($"Unknown build target: {arguments.Value("-buildTarget")}");
            EditorApplication.Editor = this;
            Application.logMessageReceived += (text, trace, _) => Program.Log($"{text}\n{trace}");
            AppDomain.CurrentDomain.AssemblyResolve += (_, wanted) => Load(new AssemblyName(wanted.Name).Name);

            var assemblies = CompileForEditor(keepsOld: Program.Has(Fault.Stale));
            if (assemblies == null) return Program.Abort("Scripts have compiler errors.");
            if (arguments.Value("-executeMethod") is string method && Execute(method, assemblies) is string failure) return Program.Abort(failure);
            foreach (var option in BuildOptions.Where(option => arguments.Has(option.Key)))
            {
                var report = BuildPipeline.BuildPlayer(new BuildPlayerOptions { target = option.Value, locationPathName = arguments.Value(option.Key) });
                if (report.summary.result != UnityEditor.Build.Reporting.BuildResult.Succeeded) return Program.Abort("Build failed.");
            }
            // Whatever waits for the Editor's next update, such as tests, never happens with -quit.
            if (arguments.Has("-quit"))
            {
                Program.Log("Batchmode quit successfully invoked - shutting down!\nExiting batchmode successfully now!");
                return 0;
            }
            requested?.Invoke();
            if (!arguments.Has("-runTests")) Program.Idle();
            return new TestRun(arguments).Run(assemblies, Load);
        }

        public void Exit(int code) => Program.Exit(code);

        public void RequestCompilation(bool isClean) => requested = () =>
        {
            CompileForEditor(keepsOld: Program.Has(Fault.Stale) && !isClean);
            CompilationPipeline.FinishAll();
        };

        public string[] CompilePlayer(BuildTarget target, string folder) =>
            new Compilation(target, isEditor: false, folder).Run(keepsOld: false)?.Select(each => each.Name + ".dll").ToArray() ?? new string[0];

        public bool BuildPlayer(BuildTarget target, string location)
        {
            const string staging = "Temp/StagingArea";
            var assemblies = CompilePlayer(target, staging);
            if (assemblies.Length == 0)
            {
                Program.Log("Error building Player because scripts had compiler errors");
                return false;
            }
            var code = assemblies.SelectMany(name => File.ReadAllBytes(Path.Combine(staging, name))).ToArray();
            foreach (var file in PlayerFiles(target, Path.GetFullPath(location)))
            {
                Directory.CreateDirectory(Path.GetDirectoryName(file));
                File.WriteAllBytes(file, Program.Has(Fault.EmptyBuild) ? new byte[0] : code);
            }
            return true;
        }

        static string[] PlayerFiles(BuildTarget target, string location) => target switch
        {
            BuildTarget.Android => new[] { location },
            BuildTarget.iOS => new[] { $"{location}/Unity-iPhone.xcodeproj/project.pbxproj" },
            BuildTarget.WebGL => new[] { $"{location}/index.html", $"{location}/Build/{Path.GetFileName(location)}.wasm" },
            BuildTarget.StandaloneOSX => new[] { $"{location}/Contents/Info.plist", $"{location}/Contents/MacOS/Game" },
            _ => new[] { location, $"{Path.ChangeExtension(location, null)}_Data/globalgamemanagers" },
        };

        List<ScriptAssembly> CompileForEditor(bool keepsOld) => new Compilation(ActiveTarget, isEditor: true, ScriptAssemblies).Run(keepsOld);

        // From bytes, so that a later compilation can replace the file.
        Assembly Load(string name)
        {
            var path = Path.Combine(ScriptAssemblies, name);
            if (!loaded.ContainsKey(name) && File.Exists(path + ".dll"))
            {
                loaded[name] = Assembly.Load(File.ReadAllBytes(path + ".dll"), File.ReadAllBytes(path + ".pdb"));
            }
            return loaded.GetValueOrDefault(name);
        }

        /// <summary>Why it failed, or null.</summary>
        string Execute(string fullName, List<ScriptAssembly> assemblies)
        {
            var dot = Math.Max(fullName.LastIndexOf('.'), 0);
            var (typeName, name) = (fullName.Substring(0, dot), fullName.Substring(dot).TrimStart('.'));
            var types = assemblies.SelectMany(each => Load(each.Name).GetTypes());
            var type = types.FirstOrDefault(each => each.FullName == typeName);
            if (type == null) return $"executeMethod class '{typeName}' could not be found.\nArgument was -executeMethod {fullName}";
            var method = type.GetMethod(name, BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static);
            if (method == null) return $"executeMethod method '{name}' in class '{typeName}' could not be found.";
            try
            {
                method.Invoke(null, null);
                return null;
            }
            catch (TargetInvocationException error)
            {
                Debug.LogException(error.InnerException);
                return $"executeMethod method {fullName} threw exception.";
            }
        }
    }
}
