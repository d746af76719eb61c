using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime.Serialization;
using System.Text;
using Linesman.Core;
using Linesman.UI;
using StandIn;
using UnityEditor;
using UnityEngine;
using UnityEngine.UIElements;

namespace Linesman.MonoTests
{
    /// <summary>The program in tests/window. While it runs, it lays out the stand-in's window.</summary>
    internal sealed class Painter : IDisposable
    {
        readonly Process process;

        /// <param name="extraSheet">A style sheet to apply after the package's, or null.</param>
        public Painter(string extraSheet = null)
        {
            var sheet = Path.Combine(Repository.Package, "Editor/UI", DiskPath.Name(Theme.StyleSheetPath));
            var files = new[] { Path.Combine(Repository.Root, "tests/window/main.js"), sheet, extraSheet };
            var arguments = string.Join(" ", files.OfType<string>().Select(file => $"\"{file}\""));
            process = Process.Start(new ProcessStartInfo("node", arguments)
            {
                UseShellExecute = false,
                RedirectStandardInput = true,
                RedirectStandardOutput = true,
                StandardOutputEncoding = Encoding.UTF8,
            });
            Panel.Engine = (root, size) => Ask(root, size).Boxes.Select(box => new Rect(box[0], box[1], box[2], box[3]));
            Panel.IsDirty = true;
        }

        /// <summary>The window's text that overlaps, is cut off, or is broken mid-word.</summary>
        public string[] TextFaults() => Ask(Screen.Window, Screen.Window.layout.size, checks: true).Faults;

        public void Paint(string picture) => Ask(Screen.Window, Screen.Window.layout.size, picture: picture);

        public void Dispose()
        {
            Panel.Engine = null;
            process.StandardInput.Close();
            process.WaitForExit();
            process.Dispose();
        }

        Answer Ask(VisualElement root, Vector2 size, bool checks = false, string picture = null)
        {
            var request = new Question { Root = new Node(root), Width = size.x, Height = size.y };
            (request.Checks, request.Picture) = (checks, picture);
            request.Root.Classes.Add(EditorGUIUtility.isProSkin ? "editor--dark" : "editor--light");
            var input = process.StandardInput.BaseStream;
            var line = Json.Write(request).Append((byte)'\n').ToArray();
            input.Write(line, 0, line.Length);
            input.Flush();
            var answer = process.StandardOutput.ReadLine()
                ?? throw new InvalidOperationException("The painter has failed.");
            return Json.Read<Answer>(Encoding.UTF8.GetBytes(answer));
        }

        [DataContract]
        sealed class Question
        {
            [DataMember(Name = "root")] public Node Root { get; set; }
            [DataMember(Name = "width")] public float Width { get; set; }
            [DataMember(Name = "height")] public float Height { get; set; }
            [DataMember(Name = "checks")] public bool Checks { get; set; }
            [DataMember(Name = "picture")] public string Picture { get; set; }
        }

        [DataContract]
        sealed class Answer
        {
            [DataMember(Name = "boxes")] public float[][] Boxes { get; set; }
            [DataMember(Name = "faults")] public string[] Faults { get; set; }
        }

        [DataContract]
        sealed class Node
        {
            public Node(VisualElement element)
            {
                Classes = element.GetClasses().ToList();
                if (element.IsChecked) Classes.Add(":checked");
                if (element.IsDisabled) Classes.Add(":disabled");
                if (element == Unity.Focused) Classes.Add(":focus");
                var style = element.style;
                var declarations = new[]
                {
                    style.display == null ? null : "display: flex",
                    Pixels("width", style.width),
                    Pixels("height", style.height),
                    Pixels("margin-left", style.marginLeft),
                    Pixels("padding-left", style.paddingLeft),
                    style.backgroundImage == null ? null : $"background-image: resource(\"{style.backgroundImage.Name}\")",
                    style.unityFontDefinition.Font == null ? null : "-unity-font: Roboto Mono",
                    style.Other,
                };
                Style = string.Join("; ", declarations.OfType<string>());
                (Text, Scrolled) = (element.DrawnText?.Replace("\u200B", ""), element.Scrolled);
                Children = element.Parts.Where(part => !part.IsHidden).Select(part => new Node(part)).ToArray();
            }

            [DataMember(Name = "classes")] public List<string> Classes { get; set; }
            [DataMember(Name = "style")] public string Style { get; set; }
            [DataMember(Name = "text")] public string Text { get; set; }
            [DataMember(Name = "scrolled")] public float Scrolled { get; set; }
            [DataMember(Name = "children")] public Node[] Children { get; set; }

            static string Pixels(string name, float? value) =>
                value == null ? null : FormattableString.Invariant($"{name}: {value}px");
        }
    }
}
