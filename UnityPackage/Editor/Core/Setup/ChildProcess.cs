using System;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>
    /// A program that outlives the domain. A shell sends its output to a file, because a pipe would
    /// close with the domain, and paths reach that shell as variables, so that none is read as a command.
    /// </summary>
    internal static class ChildProcess
    {
        /// <param name="arguments">Our own words, never a path.</param>
        /// <returns>The process's id.</returns>
        public static int Start(string program, string arguments, string folder, string log)
        {
            var start = Platform.Current.Os == Platform.Windows
                ? new ProcessStartInfo(
                    Path.Combine(Environment.SystemDirectory, "cmd.exe"),
                    $"/d /s /c \"\"%CHILD_PROGRAM%\" {arguments} > \"%CHILD_LOG%\" 2>&1\"")
                : new ProcessStartInfo("/bin/sh", $"-c \"exec \\\"$CHILD_PROGRAM\\\" {arguments} > \\\"$CHILD_LOG\\\" 2>&1\"");
            (start.WorkingDirectory, start.UseShellExecute, start.CreateNoWindow) = (folder, false, true);
            start.EnvironmentVariables["CHILD_PROGRAM"] = program;
            start.EnvironmentVariables["CHILD_LOG"] = Path.GetFullPath(log);
            // Unity Hub starts the Editor without the PATH of the user's shell.
            start.EnvironmentVariables["PATH"] =
                Path.GetDirectoryName(program) + Path.PathSeparator + Environment.GetEnvironmentVariable("PATH");
            Directory.CreateDirectory(Path.GetDirectoryName(log));
            using var process = Process.Start(start);
            return process.Id;
        }

        public static bool IsRunning(int id)
        {
            try
            {
                using var process = Process.GetProcessById(id);
                return !process.HasExited;
            }
            catch (Exception gone) when (gone is ArgumentException or InvalidOperationException or Win32Exception)
            {
                return false;
            }
        }

        /// <summary>Null if it has said nothing.</summary>
        public static string LastWords(string log)
        {
            try
            {
                return File.ReadLines(log).LastOrDefault(line => line.Trim().Length > 0);
            }
            catch (IOException)
            {
                return null;
            }
        }
    }
}
