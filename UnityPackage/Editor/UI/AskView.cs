using System;
using Linesman.Core;
using UnityEngine;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>The Ask box, with the latest answer above it.</summary>
    internal sealed class AskView : VisualElement
    {
        readonly AskPresenter presenter;
        readonly Func<string> scriptInView;
        readonly PlaceholderView status;
        readonly TextList answer;
        readonly VisualElement about;
        readonly Toggle isAbout;
        readonly PlainLabel script;
        readonly TextField field;
        Answer shown;

        public AskView(AskPresenter presenter, WindowState state, Func<string> scriptInView)
        {
            (this.presenter, this.scriptInView) = (presenter, scriptInView);
            status = this.Append(new PlaceholderView(), "ask__status");
            answer = this.Append(new TextList(), "ask__lines");

            var box = this.Box("ask__box");
            field = box.Append(new TextField { name = "question", multiline = true }, "ask__field");
            field.tooltip = "A question about Unity or this project, or a snippet to review";
            field.SetValueWithoutNotify(state.Question);
            field.RegisterValueChangedCallback(change => state.Question = change.newValue);
            field.RegisterCallback<KeyDownEvent>(OnKey, TrickleDown.TrickleDown);
            about = box.Box("ask__about");
            about.Add(isAbout = new Toggle { text = "About", value = state.AsksAboutScript });
            isAbout.RegisterValueChangedCallback(change => state.AsksAboutScript = change.newValue);
            script = about.Text("ask__prompt");
            box.Add(new CommandButton(new Command("Submit", Submit)) { tooltip = "Ctrl+Enter (Cmd+Enter)" });
        }

        public void FocusField() => this.AfterLayout(field.Focus);

        public void Render()
        {
            about.SetShown(scriptInView() != null);
            script.Content = DiskPath.Name(scriptInView() ?? "");
            status.Bind(presenter.Status);
            answer.SetShown(presenter.Answer != null);
            if (presenter.Answer == null || presenter.Answer == shown) return;
            shown = presenter.Answer;
            answer.Bind(presenter.Lines());
        }

        void OnKey(KeyDownEvent key)
        {
            if (!key.actionKey || (key.keyCode != KeyCode.Return && key.keyCode != KeyCode.KeypadEnter)) return;
            Submit();
            key.StopPropagation();
        }

        void Submit()
        {
            presenter.Ask(field.value, isAbout.value ? scriptInView() : null);
            field.value = "";
        }
    }
}
