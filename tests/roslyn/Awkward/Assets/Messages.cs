using UnityEngine;

public partial class Messages : MonoBehaviour
{
    // Fixed.
    void LateUpdate() { } public int after;
    #region Physics
    void OnGUI() { }
    #endregion

    // Left alone.
    void FixedUpdate() { }
    public void Update() { }
}

public partial class Messages
{
#if !UNITY_EDITOR
    public void Step() => FixedUpdate();
#endif
}
