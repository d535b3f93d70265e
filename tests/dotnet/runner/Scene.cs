using Lodur.Unity;
using Unity.InferenceEngine;
using UnityEngine;

/// <summary>An empty scene of the stand-in for Unity, in which the exported package's own scripts run.</summary>
abstract class Scene : IDisposable
{
    protected static readonly string Package = Directory.GetDirectories($"{Program.Export}/unity").Single();
    protected readonly List<CrowdEvent> Events = new();

    protected Scene()
    {
        World.Close();
        var actionCounts = Environment.GetEnvironmentVariable("LODUR_ACTION_COUNTS").Split();
        Resources.Find = path =>
        {
            if (new FileInfo($"{Package}/Runtime/Resources/{path}.shader") is { Exists: true } shader)
                return new Shader { Source = File.ReadAllText(shader.FullName) };
            if (File.Exists($"{Package}/Runtime/Resources/{path}.bytes")) return Asset($"Runtime/Resources/{path}");
            var skill = Enum.Parse<Skill>(Path.GetFileName(path), ignoreCase: true);
            var model = new Model
            {
                Policies = Program.Policies.Value, Skill = skill, ActionCount = int.Parse(actionCounts[(int)skill]),
            };
            return File.Exists($"{Package}/Runtime/Resources/{path}.onnx") ? new ModelAsset { Model = model } : null;
        };
    }

    void IDisposable.Dispose() => World.Close();

    protected LodurStage AddStage()
    {
        var stage = new GameObject("stage").AddComponent<LodurStage>();
        stage.Happened += Events.Add;
        return stage;
    }

    /// <param name="yaw">In radians, clockwise from above, as in Unity.</param>
    protected static LodurCharacter AddCharacter(Vector3 at = default, float yaw = 0)
    {
        var character = new GameObject("joe").AddComponent<LodurCharacter>();
        character.transform.SetPositionAndRotation(at, new Quaternion(0, MathF.Sin(yaw / 2), 0, MathF.Cos(yaw / 2)));
        return character;
    }

    protected static BoxCollider AddBox(string name, Vector3 centre, Vector3 size)
    {
        var box = new GameObject(name).AddComponent<BoxCollider>();
        (box.transform.position, box.size) = (centre, size);
        return box;
    }

    protected static TextAsset Asset(string path) => new() { bytes = File.ReadAllBytes($"{Package}/{path}.bytes") };

    protected static List<ArticulationBody> Bodies() => World.All<ArticulationBody>().ToList();

    protected bool HasHappened(EventKind kind, Cause cause, string source) =>
        Events.Any(each => (each.Kind, each.Cause, each.Source) == (kind, cause, source));

    protected string Story() => string.Join("; ", Events);

    protected void Play(double seconds, Func<bool> until = null)
    {
        for (var time = 0.0; time < seconds && until?.Invoke() != true; time += Time.fixedDeltaTime)
        {
            World.FixedUpdate();
            Simulate();
            World.LateUpdate();
        }
    }

    protected virtual void Simulate() { }
}
