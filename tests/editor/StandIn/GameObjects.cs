// GameObjects, and the ids that the Editor knows them by.

using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityEngine
{
    public sealed class GameObject : Object
    {
        internal GameObject(string name, long fileId, params GameObject[] children)
        {
            (transform, FileId, Children) = (new Transform { name = name, gameObject = this }, fileId, children);
            foreach (var child in children) child.transform.parent = transform;
            All.Add(this);
        }

        public Transform transform { get; }
        public Scene scene => SceneManager.Open.Find(it => it.GetRootGameObjects().Any(root => root.Tree.Contains(this)));

        /// <summary>By instance id.</summary>
        internal static List<GameObject> All { get; } = new List<GameObject>();

        internal GameObject[] Children { get; }
        internal IEnumerable<GameObject> Tree => Children.SelectMany(child => child.Tree).Prepend(this);
        internal List<MonoBehaviour> Behaviours { get; } = new List<MonoBehaviour>();

        /// <summary>For an object of a prefab instance, whose <see cref="Object.FileId"/> is then the instance's.</summary>
        internal GameObject Source { get; set; }

        public T[] GetComponents<T>() => Behaviours.OfType<T>().ToArray();
        public T[] GetComponentsInChildren<T>(bool includeInactive) => Tree.Select(it => it.transform).OfType<T>().ToArray();
    }

    public sealed class Transform : Object
    {
        public string name { get; internal set; }
        public GameObject gameObject { get; internal set; }
        public Transform parent { get; internal set; }
    }
}

namespace UnityEditor
{
    public struct GlobalObjectId
    {
        public ulong targetObjectId { get; private set; }
        public ulong targetPrefabId { get; private set; }

        public static GlobalObjectId GetGlobalObjectIdSlow(Object target) => target is GameObject { Source: { } source }
            ? new GlobalObjectId { targetObjectId = (ulong)source.FileId, targetPrefabId = (ulong)target.FileId }
            : new GlobalObjectId { targetObjectId = (ulong)target.FileId };

        public static void GetGlobalObjectIdsSlow(Object[] objects, GlobalObjectId[] outputIdentifiers) =>
            objects.Select(GetGlobalObjectIdSlow).ToArray().CopyTo(outputIdentifiers, 0);
    }

    public static class PrefabUtility
    {
        public static GameObject GetCorrespondingObjectFromSource(GameObject instance) => instance.Source;
    }
}
