using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading;

namespace UnityDouble
{
    internal enum Fault { Stale, Hang, Crash, CrashOnExit, Locked, Unlicensed, Unresolved, EmptyBuild, NoModule }

    /// <summary>Starts as the Editor does, up to the point where the project is open.</summary>
    internal static class Program
    {
        const string LockFile = "Temp/UnityLockfile";
        const string InstanceFile = "Library/EditorInstance.json";
        const string SleepOption = "-doubleSleep";

        static TextWriter log = Console.Out;
        static Fault[] faults;

        public static bool Has(Fault fault) => faults.Contains(fault);
        public static void Log(string text) => log.WriteLine(text);

        /// <summary>The banner goes to standard output too, where a caller without a log looks for it.</summary>
        public static int Abort(string reason)
        {
            Log($"{reason}\n\nAborting batchmode due to failure:\n{reason}\n");
            if (log != Console.Out) Console.WriteLine($"Aborting batchmode due to failure:\n{reason}\n");
            return 1;
        }

        public static void Exit(int code)
        {
            if (Has(Fault.CrashOnExit)) Crash();
            File.Delete(LockFile);
            File.Delete(InstanceFile);
            Environment.Exit(code);
        }

        /// <summary>Until it is killed, or for so long that no test can still be waiting.</summary>
        public static void Idle()
        {
            Thread.Sleep(TimeSpan.FromMinutes(10));
            Environment.Exit(1);
        }

        static int Main(string[] words)
        {
            var arguments = new CommandLine(words);
            if (arguments.Has(SleepOption)) Idle();
            var project = Path.GetFullPath(arguments.Value("-projectPath") ?? ".").TrimEnd('/', '\\');
            if (arguments.Value("-logFile") is string logFile)
            {
                Directory.CreateDirectory(Path.GetDirectoryName(Path.GetFullPath(logFile)));
                log = new StreamWriter(logFile) { AutoFlush = true };
            }
            Greet(words);
            if (!Directory.Exists(Path.Combine(project, "Assets"))) return Abort($"Couldn't set project path to: {project}");
            Directory.SetCurrentDirectory(project);
            Log($"Successfully changed project path to: {project}\n{project}");
            Array.ForEach(new[] { "Logs", "Temp", "Library" }, folder => Directory.CreateDirectory(folder));
            File.AppendAllText("Logs/launches.txt", string.Join(" ", words) + "\n");
            faults = ReadFaults();

            if (Has(Fault.Unlicensed))
            {
                Log("No valid Unity Editor license found. Please activate your license.");
                return 1;
            }
            using var held = Has(Fault.Locked) ? null : TakeLock();
            if (held == null)
            {
                return Abort("It looks like another Unity instance is running with this project open.\n\n"
                    + $"Multiple Unity instances cannot open the same project.\n\nProject: {project}");
            }
            File.WriteAllText(InstanceFile, $"{{\n\t\"process_id\" : {Process.GetCurrentProcess().Id}\n}}");
            Exit(Open(arguments));
            return 0;
        }

        static int Open(CommandLine arguments)
        {
            Log("[Package Manager] Done resolving packages in 0.01 seconds");
            if (Has(Fault.Unresolved))
            {
                Log("An error occurred while resolving packages:\n  Project has invalid dependencies:\n"
                    + "    com.example.lost: Package [com.example.lost@1.0.0] cannot be found\n");
                return 1;
            }
            if (Has(Fault.Crash)) Crash();
            if (Has(Fault.Hang)) Hang();
            if (!arguments.Has("-batchmode")) Idle();
            return new Editor(arguments).Run();
        }

        static void Greet(string[] words)
        {
            Log("Unity Editor version:    6000.3.19f1 (double)\nBatch mode:              YES");
            Log("[Licensing::Module] Trying to connect to existing licensing client channel...");
            Log("[Licensing::Module] Error: Access token is unavailable; failed to update");
            Log("[Licensing::Module] Serial number assigned to: \"F4-DBLE-0000-1111-2222-XXXX\"");
            Log($"\nCOMMAND LINE ARGUMENTS:\nUnity\n{string.Join("\n", words)}");
        }

        static Fault[] ReadFaults()
        {
            const string file = "UnityDouble.txt";
            var text = $"{Environment.GetEnvironmentVariable("UNITY_DOUBLE_FAULTS")} {(File.Exists(file) ? File.ReadAllText(file) : "")}";
            var words = text.Split((char[])null, StringSplitOptions.RemoveEmptyEntries);
            return words.Select(word => (Fault)Enum.Parse(typeof(Fault), word.Replace("-", ""), true)).ToArray();
        }

        // A lock file that no living process has locked is taken over.
        static FileStream TakeLock()
        {
            try
            {
                var file = new FileStream(LockFile, FileMode.OpenOrCreate, FileAccess.ReadWrite, FileShare.None);
                file.Lock(0, 1);
                return file;
            }
            catch (IOException)
            {
                return null;
            }
        }

        static void Hang()
        {
            var child = Process.Start(new ProcessStartInfo(Installation.Mono, $"\"{Installation.Program}\" {SleepOption}") { UseShellExecute = false });
            File.WriteAllText("Logs/hanging.tmp", $"{Process.GetCurrentProcess().Id}\n{child.Id}\n");
            File.Delete("Logs/hanging.txt");
            File.Move("Logs/hanging.tmp", "Logs/hanging.txt");
            Idle();
        }

        // It leaves its lock file behind.
        static void Crash()
        {
            Log("Caught fatal signal - signo:11 code:1 errno:0 addr:0x8\nObtained 2 stack frames.\n"
                + "#0  0x007f3a1c242520 in __sigaction\n#1  0x0055d0c8a1b2c4 in Application::TickTimer()\nCrash!!!");
            Process.GetCurrentProcess().Kill();
        }
    }

    internal static class Installation
    {
        public static string Program { get; } = typeof(Installation).Assembly.Location;
        public static string Mono { get; } = Process.GetCurrentProcess().MainModule.FileName;

        public static string Own(string name) => Path.Combine(Path.GetDirectoryName(Program), name);
        public static string OfMono(string name) => Path.Combine(Path.GetDirectoryName(typeof(object).Assembly.Location), name);
    }
}
