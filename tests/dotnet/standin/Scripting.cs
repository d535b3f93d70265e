// A stand-in for the few members of Unity 6 that the package uses, written from Unity's scripting reference.
// What Unity does not have is internal, so that only the tests can reach it.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using N = System.Numerics;

[assembly: InternalsVisibleTo("Lodur.Tests")]

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
        internal Vector3(N.Vector3 v) : this(v.X, v.Y, v.Z) { }
        internal N.Vector3 N => new(x, y, z);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
        internal Quaternion(N.Quaternion q) : this(q.X, q.Y, q.Z, q.W) { }
        public static Quaternion identity => new(0, 0, 0, 1);
        internal N.Quaternion N => new(x, y, z, w);
    }

    public class Object
    {
        internal bool IsDestroyed;
        internal Func<Object> Copy;
        public virtual string name { get; set; }
        public static implicit operator bool(Object thing) => thing is { IsDestroyed: false };
        public static void Destroy(Object thing) => World.Destroy(thing);
        public static T Instantiate<T>(T original) where T : Object => (T)original.Copy();
        public static T FindAnyObjectByType<T>() where T : Object => World.All<T>().FirstOrDefault();
    }

    public enum PrimitiveType { Capsule, Cube }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> Components = new();
        internal bool IsActive = true;

        public GameObject(string name) => (this.name, transform) = (name, AddComponent<Transform>());

        public Transform transform { get; }
        public int layer { get; set; }

        public static GameObject CreatePrimitive(PrimitiveType type)
        {
            var made = new GameObject(type.ToString());
            made.AddComponent<MeshRenderer>();
            if (type == PrimitiveType.Cube) made.AddComponent<BoxCollider>();
            else made.AddComponent<CapsuleCollider>();
            return made;
        }

        public void SetActive(bool value) => IsActive = value;

        public T AddComponent<T>() where T : Component
        {
            var made = Activator.CreateInstance<T>();
            made.gameObject = this;
            Components.Add(made);
            World.Add(made);
            return made;
        }

        public T GetComponent<T>()
        {
            foreach (var each in Components)
                if (each is T found) return found;
            return default;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
        public override string name => new(gameObject.name.AsSpan()); // as in Unity, this makes garbage
        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public bool TryGetComponent<T>(out T component) => (component = GetComponent<T>()) != null;

        public T[] GetComponentsInChildren<T>(bool includeInactive) => World.All<Transform>()
            .Where(each => each.IsUnder(transform))
            .SelectMany(each => each.gameObject.Components.OfType<T>()).ToArray();
    }

    public class Behaviour : Component { }

    public class MonoBehaviour : Behaviour { }

    public sealed class Transform : Component
    {
        internal Transform Parent;
        N.Vector3 _position;
        N.Quaternion _rotation = N.Quaternion.Identity;

        public Vector3 localScale { get; set; } = new(1, 1, 1);
        public Vector3 forward => new(N.Vector3.Transform(N.Vector3.UnitZ, rotation.N));

        public Vector3 position
        {
            get => new(Parent?.ToWorld(_position * Parent.Scale) ?? _position);
            set => _position = Parent?.ToLocal(value.N) / Parent?.Scale ?? value.N;
        }

        public Quaternion rotation
        {
            get => new(Parent == null ? _rotation : Parent.rotation.N * _rotation);
            set => _rotation = Parent == null ? value.N : N.Quaternion.Inverse(Parent.rotation.N) * value.N;
        }

        public void SetParent(Transform parent, bool worldPositionStays) =>
            Parent = worldPositionStays ? throw new NotSupportedException() : parent;

        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) =>
            (this.position, this.rotation) = (position, rotation);

        public void SetLocalPositionAndRotation(Vector3 localPosition, Quaternion localRotation) =>
            (_position, _rotation) = (localPosition.N, localRotation.N);

        /// <summary>In the world. It is exact while every scale above it is even.</summary>
        internal N.Vector3 Scale => Parent == null ? localScale.N : Parent.Scale * localScale.N;

        internal bool IsUnder(Transform top) => this == top || Parent?.IsUnder(top) == true;
        internal N.Vector3 ToWorld(N.Vector3 point) => position.N + N.Vector3.Transform(point, rotation.N);
        internal N.Vector3 ToLocal(N.Vector3 point) =>
            N.Vector3.Transform(point - position.N, N.Quaternion.Inverse(rotation.N));
    }

    public class TextAsset : Object
    {
        public byte[] bytes { get; internal set; }
    }

    public static class Resources
    {
        internal static Func<string, Object> Find;
        public static T Load<T>(string path) where T : Object => Find(path) as T;
    }

    public static class Time
    {
        public static float fixedDeltaTime { get; set; }
    }

    public static class Debug
    {
        internal static readonly List<object> Logged = new();
        public static void Log(object message) => Logged.Add(message);
        public static void LogWarning(object message, Object context) => Logged.Add(message);
    }

    public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public sealed class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public sealed class RequireComponent : Attribute { public RequireComponent(Type requiredComponent) { } }
    public sealed class DisallowMultipleComponent : Attribute { }
}
