// Unity's physics components, with the defaults that it gives them.
using System;
using System.Collections.Generic;
using N = System.Numerics;

namespace UnityEngine
{
    public enum ArticulationJointType { FixedJoint, RevoluteJoint }
    public enum ArticulationDofLock { FreeMotion, LimitedMotion }
    public enum ArticulationDriveType { Force }

    public struct ArticulationDrive
    {
        public float lowerLimit, upperLimit, stiffness, damping, forceLimit, target;
        public ArticulationDriveType driveType;
    }

    public struct ArticulationReducedSpace
    {
        readonly float _only;
        public ArticulationReducedSpace(float a) => _only = a;
        public float this[int i] => i == 0 ? _only : throw new IndexOutOfRangeException();
    }

    public sealed class ArticulationBody : Behaviour
    {
        internal int DrivesWritten;
        float _mass = 1;

        public float mass { get => _mass; set => (_mass, World.HasChanged) = (Math.Max(value, 1e-7f), true); }
        public Vector3 centerOfMass { get; set; }
        public Vector3 inertiaTensor { get; set; } = new(1, 1, 1);
        public Quaternion inertiaTensorRotation { get; set; }
        public bool automaticCenterOfMass { get; set; } = true;
        public bool automaticInertiaTensor { get; set; } = true;
        public ArticulationJointType jointType { get; set; }
        public ArticulationDofLock twistLock { get; set; }
        public bool matchAnchors { get; set; } = true;
        public Vector3 anchorPosition { get; set; }
        public Vector3 parentAnchorPosition { get; set; }
        public Quaternion anchorRotation { get; set; }
        public Quaternion parentAnchorRotation { get; set; }
        public float linearDamping { get; set; } = 0.05f;
        public float angularDamping { get; set; } = 0.05f;
        public float jointFriction { get; set; } = 0.05f;
        public float maxLinearVelocity { get; set; } = 100;
        public float maxAngularVelocity { get; set; } = 7;
        public float maxJointVelocity { get; set; } = 100;
        public float maxDepenetrationVelocity { get; set; } = 10;
        public float sleepThreshold { get; set; } = 0.005f;
        public int solverIterations { get; set; } = 6;
        public int solverVelocityIterations { get; set; } = 1;
        public Vector3 linearVelocity { get; set; }
        public Vector3 angularVelocity { get; set; }
        public ArticulationReducedSpace jointPosition { get; set; }
        public ArticulationReducedSpace jointVelocity { get; set; }
        public ArticulationDrive xDrive { get => Drive; set => (Drive, DrivesWritten) = (value, DrivesWritten + 1); }
        public bool isRoot => Above == null;

        internal ArticulationDrive Drive { get; private set; }
        internal ArticulationBody Above => transform.Parent?.GetComponent<ArticulationBody>();

        public void WakeUp() { }

        public void TeleportRoot(Vector3 position, Quaternion rotation)
        {
            transform.SetPositionAndRotation(position, rotation);
            World.HasChanged = true;
        }

        public Vector3 GetPointVelocity(Vector3 worldPoint) => new(
            linearVelocity.N + N.Vector3.Cross(angularVelocity.N, worldPoint.N - transform.ToWorld(centerOfMass.N)));
    }

    public sealed class Rigidbody : Component
    {
        public Vector3 GetPointVelocity(Vector3 worldPoint) => throw new NotSupportedException();
    }

    public sealed class PhysicsMaterial : Object
    {
        public float staticFriction { get; set; } = 0.6f;
        public float dynamicFriction { get; set; } = 0.6f;
        public float bounciness { get; set; }
    }

    public struct Bounds
    {
        public Vector3 center { get; set; }
        public Vector3 extents { get; set; }
    }

    /// <summary>Only a collider that is not turned has the right extents and nearest points.</summary>
    public class Collider : Component
    {
        internal Vector3 Centre;
        bool _enabled = true;

        public bool enabled { get => _enabled; set => (_enabled, World.HasChanged) = (value, true); }
        public bool isTrigger { get; set; }
        public PhysicsMaterial sharedMaterial { get; set; }
        public Rigidbody attachedRigidbody => GetComponent<Rigidbody>();
        public ArticulationBody attachedArticulationBody => GetComponent<ArticulationBody>();
        public Bounds bounds => new() { center = new(transform.ToWorld(Centre.N)), extents = new(HalfSize) };

        internal virtual N.Vector3 HalfSize => default;

        /// <summary>From its nearest point to the given one.</summary>
        internal N.Vector3 GapFrom(N.Vector3 point)
        {
            var (local, half, radius) = (transform.ToLocal(point) - Centre.N, HalfSize, 0f);
            if (this is CapsuleCollider capsule)
            {
                var axis = new[] { N.Vector3.UnitX, N.Vector3.UnitY, N.Vector3.UnitZ }[capsule.direction];
                (half, radius) = (axis * (capsule.height / 2 - capsule.radius), capsule.radius);
            }
            var gap = local - N.Vector3.Clamp(local, -half, half);
            return gap.Length() <= radius
                ? default : N.Vector3.Transform(gap * (1 - radius / gap.Length()), transform.rotation.N);
        }

        public Vector3 ClosestPoint(Vector3 position) =>
            this is BoxCollider ? ClosestPointOnBounds(position) : throw new NotSupportedException();

        public Vector3 ClosestPointOnBounds(Vector3 position) =>
            new(N.Vector3.Clamp(position.N, bounds.center.N - HalfSize, bounds.center.N + HalfSize));
    }

    public sealed class BoxCollider : Collider
    {
        public Vector3 center { get => Centre; set => Centre = value; }
        public Vector3 size { get; set; } = new(1, 1, 1);
        internal override N.Vector3 HalfSize => size.N * transform.localScale.N / 2;
    }

    public sealed class CapsuleCollider : Collider
    {
        public Vector3 center { get => Centre; set => Centre = value; }
        public float radius { get; set; } = 0.5f;
        public float height { get; set; } = 2;
        public int direction { get; set; } = 1;
    }

    public sealed class SphereCollider : Collider { }

    public sealed class MeshCollider : Collider
    {
        public bool convex { get; set; }
    }

    public struct ContactPoint
    {
        public Vector3 point { get; internal set; }
        public Vector3 normal { get; internal set; }
        public Vector3 impulse { get; internal set; }
        public float separation { get; internal set; }
    }

    public sealed class Collision
    {
        internal ContactPoint[] Points;
        public Collider collider { get; internal set; }
        public int contactCount => Points.Length;
        public ContactPoint GetContact(int index) => Points[index];
    }

    public enum QueryTriggerInteraction { UseGlobal, Ignore, Collide }

    public struct RaycastHit
    {
        public Collider collider { get; internal set; }
        public Vector3 point { get; internal set; }
        public Vector3 normal { get; internal set; }
        public float distance { get; internal set; }
    }

    public static class Physics
    {
        public const int AllLayers = -1;

        internal static readonly HashSet<(Collider, Collider)> Ignored = new();

        public static void SyncTransforms() { }

        /// <summary>In no order, and never a collider that the ray starts inside. It steps to each surface.</summary>
        public static int RaycastNonAlloc(
            Vector3 origin, Vector3 direction, RaycastHit[] results, float maxDistance, int layerMask,
            QueryTriggerInteraction queryTriggerInteraction)
        {
            var count = 0;
            foreach (var each in World.All<Collider>())
            {
                var isIgnored = each.isTrigger && queryTriggerInteraction == QueryTriggerInteraction.Ignore;
                if (!each.enabled || isIgnored) continue;
                var (distance, gap) = (0f, each.GapFrom(origin.N));
                if (gap == default || count == results.Length) continue;
                while (gap.Length() > 1e-4f && distance < 1e3f)
                {
                    distance += gap.Length() - 5e-5f;
                    gap = each.GapFrom(origin.N + direction.N * distance);
                }
                if (distance > Math.Min(maxDistance, 1e3f)) continue;
                var point = origin.N + direction.N * distance;
                var normal = N.Vector3.Normalize(each.GapFrom(point - direction.N * 1e-3f));
                results[count++] =
                    new() { collider = each, point = new(point), normal = new(normal), distance = distance };
            }
            return count;
        }

        public static void IgnoreCollision(Collider collider1, Collider collider2) =>
            Ignored.Add((collider1, collider2));
    }
}
