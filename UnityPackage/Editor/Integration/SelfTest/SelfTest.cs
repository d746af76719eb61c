using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Linesman.Core;
using Linesman.UI;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.UIElements;

namespace Linesman.Integration
{
    /// <summary>What only a real Editor can confirm, tried on a copy of the sample with a session of its own.</summary>
    internal sealed class SelfTest
    {
        const string Passed = "passed";
        const string FixedRule = "tag-compared-as-string";

        static readonly TimeSpan Patience = TimeSpan.FromMinutes(2);

        readonly List<string> lines = new List<string>();
        readonly ConcurrentQueue<string> console = new ConcurrentQueue<string>();
        readonly SampleHost host = new SampleHost();
        Session session;
        string outcome;

        public bool HasFailed { get; private set; }

        public string Report => string.Join("\n", lines
            .Prepend($"Unity {Application.unityVersion} on {Platform.Current.Name}, with {host.PackageRoot}")
            .Prepend($"Linesman's self-test {(HasFailed ? "FAILED" : "passed")}."));

        Results Results => session.Reviews.Merged.Shown;

        /// <summary>Takes one step for each tick of the Editor. Disposing of it early clears up.</summary>
        public IEnumerator<object> Run()
        {
            Application.logMessageReceivedThreaded += Logged;
            session = new Session(host, "", logRoot: EditorSession.Current.Host.ProjectRoot);
            try
            {
                // Without the first three, the others would have nothing to look at.
                var checks = new (string Name, IEnumerable Steps, bool IsNeeded)[]
                {
                    ("Package", Package(), true),
                    ("Library", Library(), true),
                    ("Review", Review(), true),
                    ("Window", Window(), false),
                    ("Fix", Fix(), false),
                };
                foreach (var (name, steps, isNeeded) in checks)
                {
                    foreach (var step in Check(name, steps)) yield return step;
                    if (HasFailed && isNeeded) break;
                }
                foreach (var step in Check("Console", Console())) yield return step;
            }
            finally
            {
                Application.logMessageReceivedThreaded -= Logged;
                session.Close();
                host.DeleteSample();
            }
        }

        static void Require(bool holds, string fault)
        {
            if (!holds) throw new CheckFailedException(fault);
        }

        void Logged(string message, string trace, LogType type) => console.Enqueue($"{type}: {message}\n{trace}".Trim());

        IEnumerable Check(string name, IEnumerable steps)
        {
            outcome = Passed;
            var running = steps.GetEnumerator();
            using (running as IDisposable)
            {
                while (Advance(running)) yield return null;
            }
            lines.Add($"{name}: {outcome}");
        }

        bool Advance(IEnumerator steps)
        {
            try
            {
                session.Tick();
                return steps.MoveNext();
            }
            catch (Exception cause)
            {
                HasFailed = true;
                outcome = "FAILED. " + (cause is CheckFailedException ? cause.Message : cause.ToString());
                return false;
            }
        }

        /// <summary>Waits for the session, and then a few ticks more for the views.</summary>
        IEnumerable Settle()
        {
            var deadline = DateTime.UtcNow + Patience;
            for (var idleTicks = 0; idleTicks < 10; idleTicks = session.IsBusy ? 0 : idleTicks + 1)
            {
                Require(DateTime.UtcNow < deadline, "It took too long.");
                yield return null;
            }
            var error = session.Installation.Problem ?? session.Reviews.Interruption ?? session.Notice;
            Require(error == null, error?.Message);
        }

        IEnumerable Package()
        {
            var sheet = AssetDatabase.LoadAssetAtPath<StyleSheet>(Theme.StyleSheetPath);
            Require(sheet != null, "The style sheet is not imported.");
            Require(File.Exists(DiskPath.Of(host.PackageRoot, Platform.Current.CliPath)), "The command line is missing.");
            yield break;
        }

        IEnumerable Library()
        {
            session.Installation.Check();
            foreach (var step in Settle()) yield return step;
        }

        IEnumerable Review()
        {
            host.CopySample();
            session.Reviews.StartProject();
            foreach (var step in Settle()) yield return step;
            Require(FindingsOf(FixedRule).Any(), $"{FixedRule} is not among the findings: {Results.Tally}.");
        }

        IEnumerable Window()
        {
            if (SystemInfo.graphicsDeviceType == GraphicsDeviceType.Null)
            {
                outcome = "skipped, since Unity has no graphics device";
                yield break;
            }
            var window = SelfTestWindow.Open(session);
            try
            {
                foreach (var size in SelfTestWindow.Sizes)
                {
                    window.Resize(size);
                    foreach (var step in Settle()) yield return window.LayOut();
                    var shown = 0;
                    for (var row = 0; row < window.RowCount; row++)
                    {
                        window.Select(row);
                        foreach (var step in Settle()) yield return window.LayOut();
                        if (!window.IsOnFinding) continue;
                        var hidden = string.Join(", ", window.PartsOutOfView());
                        Require(hidden == "", $"At {size.x}x{size.y}, row {row + 1} has these out of view: {hidden}.");
                        shown++;
                    }
                    Require(shown == Results.FindingCount, $"The list has {shown} of {Results.FindingCount} findings.");
                }
            }
            finally
            {
                if (window != null) window.Close();
            }
        }

        IEnumerable Fix()
        {
            var item = FindingsOf(FixedRule).First();
            var before = File.ReadAllBytes(item.File.FullPath);
            session.Edits.ApplyFixes(new[] { item });
            foreach (var step in Settle()) yield return step;
            Require(!FindingsOf(FixedRule).Any(), "The finding is still there after its fix.");

            session.Edits.UndoCommand.Run();
            foreach (var step in Settle()) yield return step;
            Require(File.ReadAllBytes(item.File.FullPath).SequenceEqual(before), "Undo did not restore the script.");
        }

        IEnumerable Console()
        {
            Require(console.IsEmpty, string.Join("\n", console));
            yield break;
        }

        IEnumerable<FindingInFile> FindingsOf(string rule) => Results.Files
            .SelectMany(file => file.Findings, (file, finding) => new FindingInFile(file, finding))
            .Where(it => it.Finding.Rule == rule);

        sealed class CheckFailedException : Exception
        {
            public CheckFailedException(string message) : base(message) { }
        }
    }
}
