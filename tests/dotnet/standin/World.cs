using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    /// <summary>The scene, and the messages that Unity sends to scripts.</summary>
    internal static class World
    {
        /// <summary>Whether the physics must take in the scene anew.</summary>
        public static bool HasChanged;

        static readonly List<Component> Components = new();
        static readonly Queue<Component> Unstarted = new();
        static readonly List<(Component Script, Action Call)> FixedUpdates = new(), LateUpdates = new();

        public static IEnumerable<T> All<T>() => Components.OfType<T>();

        public static T Message<T>(Component script, string name) where T : Delegate =>
            (T)script.GetType().GetMethod(name, BindingFlags.Instance | BindingFlags.NonPublic)?.CreateDelegate(
                typeof(T), script);

        public static void Add(Component component)
        {
            HasChanged = true;
            Components.Add(component);
            if (component is not MonoBehaviour) return;
            Unstarted.Enqueue(component);
            Message<Action>(component, "Awake")?.Invoke();
        }

        public static void FixedUpdate()
        {
            while (Unstarted.TryDequeue(out var script))
            {
                if (script) Message<Action>(script, "Start")?.Invoke();
                if (Message<Action>(script, "FixedUpdate") is Action call) FixedUpdates.Add((script, call));
                if (Message<Action>(script, "LateUpdate") is Action late) LateUpdates.Add((script, late));
            }
            foreach (var (script, call) in FixedUpdates)
                if (script) call();
        }

        public static void LateUpdate()
        {
            foreach (var (script, call) in LateUpdates)
                if (script) call();
        }

        public static void Destroy(Object thing)
        {
            if (!thing) return;
            if (thing is Component component)
            {
                Message<Action>(component, "OnDisable")?.Invoke();
                Message<Action>(component, "OnDestroy")?.Invoke();
                Components.Remove(component);
                component.gameObject.Components.Remove(component);
            }
            (thing.IsDestroyed, HasChanged) = (true, true);
            if (thing is not GameObject whole) return;
            foreach (var child in All<Transform>().Where(each => each.Parent == whole.transform).ToList())
                Destroy(child.gameObject);
            foreach (var each in whole.Components.ToList()) Destroy(each);
        }

        public static void Close()
        {
            foreach (var each in All<Transform>().ToList()) Destroy(each.gameObject);
            FixedUpdates.Clear();
            LateUpdates.Clear();
            Physics.Ignored.Clear();
            Debug.Logged.Clear();
            Time.fixedDeltaTime = 0.02f;
        }
    }
}
