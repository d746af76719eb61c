using System;
using UnityEngine;

public class Tags : MonoBehaviour
{
    // Fixed.
    bool Tight() { return"Player"==tag; }
    bool Operands(bool a, GameObject b) => a & (a ? b : gameObject).tag != "Player" | !b.tag.Equals("Finish");
    bool Optional(GameObject a) => a?.tag != "Player" == Equals(a?.tag, "Finish");
    string Interpolated() => $"{tag == "Player"}";
    bool Nested(GameObject a) => (a.tag == "Player" ? a : gameObject).tag == "Finish";

    // Left alone, since the new name would mean something else.
    bool Shadowed(int CompareTag) => tag == "Player" && CompareTag > 0;
    bool Hidden(OwnTags other) => other.tag == "Player";
}

public class OwnTags : MonoBehaviour
{
    public new void CompareTag(string tag) => throw new NotSupportedException(tag);
}
