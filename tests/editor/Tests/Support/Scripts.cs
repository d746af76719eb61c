using System.Linq;

namespace Linesman.MonoTests
{
    /// <summary>Scripts with known findings.</summary>
    internal static class Scripts
    {
        public const string TagRule = "tag-compared-as-string";

        /// <summary>A minor finding on line 8 and a major one on line 9, each with a fix.</summary>
        public const string Enemy = @"using UnityEngine;

public class Enemy : MonoBehaviour
{
    [SerializeField] GameObject target; void OnMouseDown() => Destroy(target);
    void OnTriggerEnter(Collider other)
    {
        if (other.tag == ""Player"") enabled = false;
        target?.SetActive(true);
    }
}
";

        /// <summary>Blocks a player build.</summary>
        public const string Baker = @"using UnityEditor;
using UnityEngine;

public class Baker : MonoBehaviour
{
    void Start() => AssetDatabase.Refresh();
}
";

        /// <summary>A finding whose evidence is the Update that leads to it, in <see cref="Hunter"/>.</summary>
        public const string Radar = @"using UnityEngine;

public static class Radar
{
    public static GameObject Scan() => GameObject.Find(""Player"");
}
";

        public const string Hunter = @"using UnityEngine;

public class Hunter : MonoBehaviour
{
    void Update()
    {
        transform.LookAt(Radar.Scan().transform);
    }
}
";

        public static string Clean(string name) => $"public class {name}\n{{\n}}\n";

        /// <summary>One minor finding a line from line 7, whose conditions compare with the given tags.</summary>
        public static string Tags(string name, params string[] tags) =>
            $"using UnityEngine;\n\npublic class {name} : MonoBehaviour\n{{\n"
            + "    void OnTriggerEnter(Collider other)\n    {\n"
            + string.Concat(tags.Select(tag => $"        if (other.tag == \"{tag}\") enabled = false;\n"))
            + "    }\n}\n";

        public static string Tags(string name, int count) =>
            Tags(name, Enumerable.Range(0, count).Select(number => $"Tag{number}").ToArray());
    }
}
