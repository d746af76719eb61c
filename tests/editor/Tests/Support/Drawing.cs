using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Linesman.UI;
using NUnit.Framework;
using StandIn;
using UnityEditor;
using UnityEngine;
using UnityEngine.UIElements;
using static Linesman.MonoTests.Screen;

namespace Linesman.MonoTests
{
    /// <summary>Checks the window's geometry at each size, and draws it for <c>cargo xtask window</c>.</summary>
    internal static class Drawing
    {
        const int MinColumns = 60;

        /// <summary>The first is the size that the window chooses for itself.</summary>
        static readonly (string Name, Vector2? Size)[] Sizes =
            { ("first", null), ("small", new Vector2(640, 550)), ("docked", new Vector2(1400, 280)) };

        static string Folder => Environment.GetEnvironmentVariable("LINESMAN_PICTURES");

        /// <summary>The window as it is, resized.</summary>
        public static void Draw(this Painter painter, string name)
        {
            var first = Unity.Memory.WindowSize;
            painter.Draw(name, size => Unity.Memory.WindowSize = size ?? first);
            Unity.Memory.WindowSize = first;
            LetTheViewsSettle();
        }

        /// <summary>A right-click review, which opens a new window at each size.</summary>
        public static void DrawReview(this Painter painter, string name, string assetPath) => painter.Draw(name, size =>
        {
            Unity.CloseWindow();
            Unity.Memory.WindowSize = size;
            Review(assetPath);
            Assert.That(Window.All("flagged-line"), Is.Not.Empty, Window.Text());
        });

        /// <summary>What keeps the user from seeing the fault, reading of it and acting on it.</summary>
        public static IEnumerable<string> Faults(this Painter painter)
        {
            var flagged = Window.All("flagged-line").SingleOrDefault();
            var message = Window.All("finding-message").SingleOrDefault();
            var wanted = new[]
            {
                ("The flagged line", flagged),
                ("The start of the message", message?.Visible().OfType<Label>().First()),
                ("The first action", Window.All("finding-actions").SingleOrDefault()?.Q<Button>()),
            };
            foreach (var (what, element) in wanted)
            {
                if (element != null && !IsInView(element, element.worldBound)) yield return $"{what} is out of view";
            }
            var underlined = flagged?.All("run").Where(run => run.GetClasses().Any(it => it.StartsWith("underline--")));
            var starts = underlined?.Select(run => IsInView(run, new Rect(run.worldBound.position, new Vector2(1, 1))));
            if (starts?.Any() == true && !starts.Contains(true)) yield return "The underline is out of view";
            var code = flagged?.All("code-line__code").SingleOrDefault();
            var columns = (int?)(code?.layout.width / CodeLineView.ColumnWidth);
            if (columns < MinColumns) yield return $"The code has {columns} columns";
            foreach (var fault in painter.TextFaults()) yield return fault;
        }

        static void Draw(this Painter painter, string name, Action<Vector2?> bringTo)
        {
            var faults = new List<string>();
            foreach (var (sizeName, size) in Sizes)
            {
                bringTo(size);
                LetTheViewsSettle();
                faults.AddRange(painter.Faults().Select(fault => $"{name}, {sizeName}: {fault}"));
                foreach (var skin in new[] { "light", "dark" }.Where(_ => Folder != null))
                {
                    EditorGUIUtility.isProSkin = skin == "dark";
                    Unity.Tick();
                    painter.Paint(Path.Combine(Folder, $"{name}-{sizeName}-{skin}.png"));
                }
            }
            Assert.That(faults, Is.Empty, string.Join("\n", faults));
        }

        static void LetTheViewsSettle()
        {
            do Unity.Tick();
            while (Unity.Scheduled.Exists(item => !item.Repeats));
        }

        static bool IsInView(VisualElement element, Rect part)
        {
            for (var around = element.Owner; around != null; around = around.Owner)
            {
                var clips = around.Owner == null || around.GetClasses().Any(it =>
                    it is "pane" or "code-line__code" or "unity-scroll-view__content-viewport");
                var edge = around.worldBound;
                var isInside = part.x >= edge.x - 1 && part.xMax <= edge.xMax + 1
                    && part.y >= edge.y - 1 && part.yMax <= edge.yMax + 1;
                if (clips && !isInside) return false;
            }
            return part.HasArea();
        }
    }
}
