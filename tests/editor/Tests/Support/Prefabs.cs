using System.Linq;

namespace Linesman.MonoTests
{
    /// <summary>Assets with known findings.</summary>
    internal static class Prefabs
    {
        public const string Header = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";

        public static string Empty => Header + Object(1);

        /// <summary>Each object takes three lines, after the header's two.</summary>
        public static string Of(params int[] ids) => Header + string.Concat(ids.Select(Object));

        public static string Meta(char digit) => $"fileFormatVersion: 2\nguid: {new string(digit, 32)}\n";

        /// <summary>Has a component whose script has the given <see cref="Meta"/>.</summary>
        public static string Using(char script, string fields) => Header
            + "--- !u!1 &1\nGameObject:\n  m_Component:\n  - component: {fileID: 3}\n  - component: {fileID: 2}\n  m_Name: Boss\n"
            + "--- !u!4 &3\nTransform:\n  m_GameObject: {fileID: 1}\n  m_Children: []\n  m_Father: {fileID: 0}\n"
            + "--- !u!114 &2\nMonoBehaviour:\n  m_GameObject: {fileID: 1}\n"
            + $"  m_Script: {{fileID: 11500000, guid: {new string(script, 32)}, type: 3}}\n  {fields}\n";

        static string Object(int id) => $"--- !u!1 &{id}\nGameObject:\n  m_Name: Part{id}\n";
    }
}
