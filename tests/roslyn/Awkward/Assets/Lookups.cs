using UnityEngine;

public class Lookups : MonoBehaviour
{
    // Fixed.
    Light Tight() { return(Light)GetComponent(typeof(Light)); }
    float Inner() => ((Light)gameObject.GetComponent(typeof(Light))).range;
    T Open<T>() where T : class => GetComponent(typeof(T)) as T;
    void Later() { Invoke("Overloaded", 1); Invoke("Generic", 1); }
    void Overloaded() { }
    void Overloaded(int times) { }
    void Generic<T>() { }

    // Left alone.
    Light Hidden(OwnLookups other) => (Light)other.GetComponent(typeof(Light));
    int Shadowed()
    {
        Invoke("Later", 1);
        var Later = enabled ? 1 : 0;
        return Later;
    }
}

public class OwnLookups : MonoBehaviour
{
    public new int GetComponent<T>() => 0;
}
