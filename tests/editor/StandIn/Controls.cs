// UI Toolkit's simple controls, with the defaults, classes and pieces of Unity 2022.3.

using System;
using System.Collections.Generic;
using StandIn;
using UnityEngine.UIElements;

namespace UnityEngine.UIElements
{
    public class TextElement : VisualElement
    {
        string content = "";

        public string text { get => content; set => Panel.Change(ref content, value); }
        public bool enableRichText { get; set; } = true;
        public bool parseEscapeSequences { get; set; } = true;

        internal override string DrawnText => text;
    }

    public class Label : TextElement
    {
        public Label() => AddToClassList("unity-label");
    }

    public class Button : TextElement
    {
        public Button() => AddToClassList("unity-button");

        public event Action clicked;

        internal void Click()
        {
            if (!enabledInHierarchy) throw new InvalidOperationException("The button is disabled.");
            clicked();
        }
    }

    public class BaseField<T> : VisualElement, INotifyValueChanged<T>
    {
        T current;

        internal BaseField(string className)
        {
            AddToClassList("unity-base-field");
            AddToClassList(className);
            Input = AddPart(className + "__input");
        }

        public T value
        {
            get => current;
            set
            {
                if (Equals(current, value)) return;
                SetValueWithoutNotify(value);
                Send(new ChangeEvent<T> { newValue = value });
            }
        }

        internal Part Input { get; }

        public virtual void SetValueWithoutNotify(T newValue) => current = newValue;
    }

    public class TextField : BaseField<string>
    {
        public TextField() : base("unity-text-field") => SetValueWithoutNotify("");

        public bool isDelayed { get; set; }
        public bool isPasswordField { get; set; }
        public bool multiline { get; set; }

        public override void SetValueWithoutNotify(string newValue) => base.SetValueWithoutNotify(Input.Text = newValue);
    }

    public class Toggle : BaseField<bool>
    {
        readonly Part label;

        public Toggle() : base("unity-toggle")
        {
            Input.AddPart("unity-toggle__checkmark");
            label = Input.AddPart("unity-toggle__text");
        }

        public string text { get => label.Text; set => label.Text = value; }

        internal override bool IsChecked => value;
    }

    public class Foldout : VisualElement, INotifyValueChanged<bool>
    {
        readonly Toggle toggle;

        public Foldout()
        {
            toggle = AddPart(new Toggle(), "unity-foldout__toggle");
            contentContainer = AddPart("unity-foldout__content");
            toggle.RegisterValueChangedCallback(change => SetValueWithoutNotify(change.newValue));
            SetValueWithoutNotify(true);
        }

        public override VisualElement contentContainer { get; }
        public string text { get => toggle.text; set => toggle.text = value; }
        public bool value { get => toggle.value; set => toggle.value = value; }

        public void SetValueWithoutNotify(bool newValue)
        {
            toggle.SetValueWithoutNotify(newValue);
            contentContainer.style.display = newValue ? DisplayStyle.Flex : DisplayStyle.None;
        }
    }

    public class DropdownField : BaseField<string>
    {
        public DropdownField() : base("unity-popup-field") { }

        public List<string> choices { get; set; }

        public override void SetValueWithoutNotify(string newValue) => base.SetValueWithoutNotify(Input.Text = newValue);
    }

    public class ProgressBar : BaseField<float>
    {
        readonly Part bar;
        readonly Part label;

        public ProgressBar() : base("unity-progress-bar") =>
            (bar, label) = (Input.AddPart("unity-progress-bar__progress"), Input.AddPart("unity-progress-bar__title"));

        public string title { get => label.Text; set => label.Text = value; }
        public float highValue { get; set; }

        public override void SetValueWithoutNotify(float newValue)
        {
            base.SetValueWithoutNotify(newValue);
            bar.style.Other = $"width: {(int)(100 * newValue / highValue)}%";
        }
    }
}

namespace UnityEditor.UIElements
{
    public class Toolbar : VisualElement
    {
        public Toolbar() => AddToClassList("unity-toolbar");
    }

    public class ToolbarButton : Button
    {
        public ToolbarButton()
        {
            RemoveFromClassList("unity-button");
            AddToClassList("unity-toolbar-button");
        }
    }

    public class ToolbarToggle : Toggle
    {
        public ToolbarToggle()
        {
            RemoveFromClassList("unity-toggle");
            AddToClassList("unity-toolbar-toggle");
        }
    }

    public class ToolbarSearchField : VisualElement, INotifyValueChanged<string>
    {
        readonly TextField field;

        public ToolbarSearchField()
        {
            AddToClassList("unity-toolbar-search-field");
            AddPart("unity-search-field-base__search-button");
            field = AddPart(new TextField(), "unity-search-field-base__text-field");
        }

        public string value { get => field.value; set => field.value = value; }

        public void SetValueWithoutNotify(string newValue) => field.SetValueWithoutNotify(newValue);
    }
}
