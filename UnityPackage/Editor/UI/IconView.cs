using UnityEditor;
using UnityEngine;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    /// <summary>One of Unity's built-in icons.</summary>
    internal sealed class IconView : VisualElement
    {
        string shown;

        public IconView()
        {
            AddToClassList("icon");
            this.SetShown(false);
        }

        /// <summary>Null hides it.</summary>
        public void Bind(string icon)
        {
            if (icon == shown) return;
            shown = icon;
            this.SetShown(icon != null);
            if (icon != null) style.backgroundImage = (Texture2D)EditorGUIUtility.IconContent(icon).image;
        }
    }
}
