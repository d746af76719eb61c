using System.Collections.Generic;
using System.Linq;
using Linesman.Core;
using Linesman.UI;
using UnityEditor;
using UnityEngine;
using UnityEngine.UIElements;

namespace Linesman.Integration
{
    /// <summary>The real views on another session, measured as Unity lays them out.</summary>
    internal sealed class SelfTestWindow : EditorWindow
    {
        /// <summary>As it first opens, small, and docked beside the Console.</summary>
        public static readonly Vector2[] Sizes =
            { LinesmanWindow.FirstSize, new Vector2(640, 550), new Vector2(1400, 280) };

        // The top left corner of each must show, to about a word on one line.
        static readonly string[] Parts = { "flagged-line", "finding-message", "finding-actions" };
        static readonly Vector2 Corner = new Vector2(40, 12);

        readonly WindowState state = new WindowState();
        WindowView view;

        public int RowCount => Rows.itemsSource.Count;
        public bool IsOnFinding => state.Review.SelectedFingerprint != "";

        RowList Rows => view.Q<RowList>();

        public static SelfTestWindow Open(Session session)
        {
            var window = CreateInstance<SelfTestWindow>();
            window.titleContent = new GUIContent("Linesman's self-test");
            window.Show();
            window.rootVisualElement.Add(window.view = new WindowView(session, window.state, () => { }));
            return window;
        }

        public void Resize(Vector2 size) => position = new Rect(position.position, size);
        public void Select(int row) => Rows.SetSelection(row);

        /// <summary>Picking makes Unity lay the panel out, which in batch mode no repaint does.</summary>
        public object LayOut() => rootVisualElement.panel?.Pick(Vector2.zero);

        public IEnumerable<string> PartsOutOfView() =>
            Parts.Where(part => !view.Query(className: part).ToList().Exists(IsInView));

        static bool IsInView(VisualElement element)
        {
            var corner = new Rect(element.worldBound.position, Corner);
            for (var around = element; around != null; around = around.parent)
            {
                // What is hidden has no size, or one that is not a number.
                var edge = around.worldBound;
                var holds = corner.x >= edge.x - 1 && corner.xMax <= edge.xMax + 1
                    && corner.y >= edge.y - 1 && corner.yMax <= edge.yMax + 1;
                if (!holds) return false;
            }
            return true;
        }

        void OnDisable() => view?.Dispose();
    }
}
