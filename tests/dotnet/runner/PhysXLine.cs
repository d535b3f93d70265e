using System.Runtime.InteropServices;
using System.Text.Json;
using UnityEngine;

/// <summary>Has the Python process that started this one step the scene. physx_server.py is the other end.</summary>
sealed class PhysXLine
{
    static readonly BinaryReader Answers = new(Console.OpenStandardInput());
    List<ArticulationBody> _bodies;
    List<Collider> _colliders;
    HashSet<(Collider, Collider)> _touching = new();
    Queue<float> _answer;

    public void Step()
    {
        if (World.HasChanged) SendScene();
        var drives = _bodies.Select(each => each.xDrive).SelectMany(
            it => new[] { it.stiffness, it.damping, it.forceLimit, it.target });
        var bytes = MemoryMarshal.AsBytes<float>(drives.Prepend(Time.fixedDeltaTime).ToArray());
        Console.WriteLine($"step {Convert.ToBase64String(bytes)}");
        _answer = new(MemoryMarshal.Cast<byte, float>(Answers.ReadBytes(Answers.ReadInt32())).ToArray());
        foreach (var body in _bodies)
        {
            body.transform.SetPositionAndRotation(Vector(), new(w: Next(), x: Next(), y: Next(), z: Next()));
            (body.linearVelocity, body.angularVelocity, body.jointPosition, body.jointVelocity) =
                (Vector(), Vector(), new(Next()), new(Next()));
        }
        var before = _touching;
        for (_touching = new(); _answer.Count > 0;)
        {
            var (first, second, points) =
                (_colliders[(int)Next()], _colliders[(int)Next()], new ContactPoint[(int)Next()]);
            foreach (ref var each in points.AsSpan())
                each = new() { point = Vector(), normal = Vector(), impulse = Vector(), separation = Next() };
            _touching.Add((first, second));
            var message = before.Contains((first, second)) ? "OnCollisionStay" : "OnCollisionEnter";
            foreach (var (own, other) in new[] { (first, second), (second, first) })
            foreach (var script in own.gameObject.Components.OfType<MonoBehaviour>())
                World.Message<Action<Collision>>(script, message)?.Invoke(new() { collider = other, Points = points });
        }
    }

    static float[] Numbers(Vector3 v) => new[] { v.x, v.y, v.z };

    static float[] Pose(Vector3 p, Quaternion q) => new[] { p.x, p.y, p.z, q.w, q.x, q.y, q.z };

    float Next() => _answer.Dequeue();

    Vector3 Vector() => new(Next(), Next(), Next());

    void SendScene()
    {
        World.HasChanged = false;
        _bodies = World.All<ArticulationBody>().ToList();
        _colliders = World.All<Collider>().Where(it => it.enabled && !it.isTrigger).ToList();
        var bodies = _bodies.Select(it => new
        {
            above = _bodies.IndexOf(it.Above), pose = Pose(it.transform.position, it.transform.rotation),
            velocity = Numbers(it.linearVelocity), spin = Numbers(it.angularVelocity),
            it.mass, centre = Numbers(it.centerOfMass), inertia = Numbers(it.inertiaTensor),
            anchor = Pose(it.anchorPosition, it.anchorRotation),
            parentAnchor = Pose(it.parentAnchorPosition, it.parentAnchorRotation),
            it.xDrive.lowerLimit, it.xDrive.upperLimit, angle = it.jointPosition[0], speed = it.jointVelocity[0],
            it.linearDamping, it.angularDamping, it.jointFriction, it.maxLinearVelocity, it.maxAngularVelocity,
            it.maxDepenetrationVelocity, it.solverIterations, it.solverVelocityIterations, it.sleepThreshold,
        });
        var colliders = _colliders.Select(it => new
        {
            body = _bodies.IndexOf(it.attachedArticulationBody),
            centre = Numbers(it.attachedArticulationBody ? it.Centre : it.bounds.center),
            friction = (it.sharedMaterial ?? new()).dynamicFriction, halfSize = Numbers(it.bounds.extents),
            capsule =
                it is CapsuleCollider capsule ? new[] { capsule.radius, capsule.height, capsule.direction } : null,
        });
        var ignored =
            Physics.Ignored.Select(it => new[] { _colliders.IndexOf(it.Item1), _colliders.IndexOf(it.Item2) });
        var scene = new { bodies, colliders, ignored = ignored.Where(pair => pair.Min() >= 0) };
        Console.WriteLine($"scene {JsonSerializer.Serialize(scene)}");
    }
}
