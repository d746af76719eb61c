using UnityEditor;
using UnityEngine;
using UnityEngine.UIElements;

namespace Linesman.UI
{
    internal static class Theme
    {
        public const string StyleSheetPath = "Packages/com.linesman.editor/Editor/UI/Linesman.uss";

        static Font monospace;

        public static void Apply(VisualElement root)
        {
            root.AddToClassList("linesman");
            void FollowSkin() => root.SetVariant("skin", EditorGUIUtility.isProSkin ? "dark" : "light");
            FollowSkin();
            // No event tells of a change of skin.
            root.schedule.Execute(FollowSkin).Every(1000);
            // Absent while the package is being imported for the first time.
            var sheet = AssetDatabase.LoadAssetAtPath<StyleSheet>(StyleSheetPath);
            if (sheet != null) root.styleSheets.Add(sheet);
        }

        public static void UseMonospace(VisualElement element)
        {
            if (monospace == null) monospace = EditorGUIUtility.Load("Fonts/RobotoMono/RobotoMono-Regular.ttf") as Font;
            if (monospace != null) element.style.unityFontDefinition = FontDefinition.FromFont(monospace);
        }
    }
}
