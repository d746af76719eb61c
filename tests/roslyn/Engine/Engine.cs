// As much of the engine as the awkward project uses. Only the signatures matter.
using System;

namespace UnityEngine
{
    public struct Vector3 { public float x; }

    public class Object { public string name; }

    public class Component : Object
    {
        public string tag { get; set; }
        public GameObject gameObject { get; }
        public Transform transform { get; }
        public bool CompareTag(string tag) => true;
        public Component GetComponent(Type type) => null;
        public T GetComponent<T>() => default;
    }

    public sealed class GameObject : Object
    {
        public string tag { get; set; }
        public bool CompareTag(string tag) => true;
        public Component GetComponent(Type type) => null;
        public T GetComponent<T>() => default;
    }

    public class Transform : Component { }

    public class Behaviour : Component { public bool enabled; }

    public sealed class Light : Behaviour { public float range; }

    public class MonoBehaviour : Behaviour
    {
        public void Invoke(string methodName, float time) { }
    }

    public class Rigidbody : Component
    {
        public float mass { get; set; }
        public float drag { get; set; }
        public float linearDamping { get; set; }
        public Vector3 velocity { get; set; }
        public Vector3 linearVelocity { get; set; }
    }
}

#if UNITY_EDITOR
namespace UnityEditor.SceneManagement
{
    public static class EditorSceneManager { }
}
#endif
