using System;
using System.Collections.Generic;
using Linesman.Core;
using UnityEditor.UIElements;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>
    /// A page of the window: its part of the toolbar, banners, and either a placeholder or results under a
    /// verdict. Only the selected one is drawn.
    /// </summary>
    internal abstract class WindowTab : VisualElement
    {
        readonly VisualElement banners;
        readonly PlaceholderView placeholder;
        readonly ProgressBar progress;
        readonly PlainLabel verdict;

        protected WindowTab()
        {
            Tools.AddToClassList("tools");
            banners = this.Box("banners");
            placeholder = this.Append(new PlaceholderView(), "page");
            progress = placeholder.Append(new ProgressBar { highValue = 1 }, "progress");
            progress.SetShown(false);
            Body = this.Box("fill");
            VerdictBar = Body.Box("verdict-bar");
            verdict = VerdictBar.Text("verdict");
        }

        /// <summary>Raised when <see cref="ScriptInView"/> may have changed.</summary>
        public event Action Navigated;

        /// <summary>Its controls, which the window puts in its toolbar.</summary>
        public VisualElement Tools { get; } = new VisualElement();

        /// <summary>Null if the tab has none.</summary>
        public ToolbarSearchField Search { get; protected set; }

        /// <summary>Where it is on disk. Null unless the source of one is shown.</summary>
        public virtual string ScriptInView => null;

        /// <summary>Whether it has a question for the user, who may be on another tab.</summary>
        public virtual bool IsWaiting => false;

        protected VisualElement Body { get; }
        protected VisualElement VerdictBar { get; }

        /// <summary>Called when the tab comes into view.</summary>
        public virtual void Refresh()
        {
        }

        public abstract void Render();
        public abstract void RenderProgress();

        protected void NotifyNavigated() => Navigated?.Invoke();
        protected void ShowBanners(IEnumerable<Placeholder> shown) => PlaceholderView.FillBanners(banners, shown);

        /// <summary>Null shows the body.</summary>
        protected void ShowInstead(Placeholder instead)
        {
            placeholder.Bind(instead);
            Body.SetShown(instead == null);
        }

        protected void ShowProgress(bool isShown, float fraction, string text)
        {
            progress.SetShown(isShown);
            progress.value = fraction;
            progress.title = Wording.Literal(text);
        }

        /// <param name="colour">One of <see cref="Verdicts"/>, or null.</param>
        protected void ShowVerdict(string text, string colour, string hint = "")
        {
            verdict.Content = text;
            verdict.tooltip = hint;
            verdict.SetVariant("verdict", colour);
        }
    }
}
