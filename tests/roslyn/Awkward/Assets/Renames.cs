using UnityEditor.SceneManagement; // Unused, and in no player.
using UnityEngine;

public class Renames : MonoBehaviour
{
    public Rigidbody body;

    // Fixed.
    float Named() => new { velocity = body.velocity }.velocity.x + (1, drag: body.drag).drag;
    float Inner() => new { body.velocity.x }.x + (body?.velocity.x ?? 0);
    void Written() => body . drag += 1;

    // Left alone, since other code uses the inferred name.
    float Anonymous() => new { body.mass, body.velocity }.velocity.x;
    float? Conditional() => new { body?.drag }.drag;
    float Tuple() => (body.mass, body.drag).drag;
}
