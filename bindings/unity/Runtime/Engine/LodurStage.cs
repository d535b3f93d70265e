using System;
using System.Collections.Generic;
using UnityEngine;

namespace Lodur.Unity
{
    /// <summary>Holds the crowd, and ticks it 60 times a second. A scene needs one.</summary>
    [DisallowMultipleComponent]
    public sealed class LodurStage : MonoBehaviour
    {
        const int MostNames = 4096;

        [Tooltip("How many characters it has room for.")]
        public int capacity = 64;

        [Tooltip("How many of them may have physics at once. With 0, all may.")]
        public int simulated;

        public int seed;

        [Tooltip("Balance, walk and get up with the learned policies. Without them, characters are active ragdolls.")]
        public bool track = true;

        [Tooltip("Set Time.fixedDeltaTime to 1/180 s. With a longer step, characters can lose the skill of hopping.")]
        public bool setTimeStep = true;

        readonly Dictionary<TextAsset, Species> _species = new();
        readonly Dictionary<TextAsset, SkeletonMapper> _mappers = new();
        readonly Dictionary<Collider, string> _names = new();
        readonly Rays _rays = new();
        Stage _stage;

        /// <summary>Raised for each event after a tick. While nothing listens, events wait in the crowd.</summary>
        public event Action<CrowdEvent> Happened;

        public Crowd Crowd => Stage.Crowd;

        /// <summary>Made on first use, so that the order in which scripts start does not matter.</summary>
        internal Stage Stage => _stage ??= NewStage();

        /// <summary>The first solid thing that a ray enters, or null. A collider that it starts inside is ignored.
        /// </summary>
        public RayHit? Ray(Vector3 origin, Vector3 direction, float reach = float.PositiveInfinity)
        {
            _stage?.RemoveUnbound();
            _stage?.MatchModes();
            var solid = _rays.First(origin, direction, reach, isLevelOnly: false);
            if (_stage?.Crowd.CastRay(origin.ToLodur(), direction.ToLodur()) is not { } hit) return solid;
            if (hit.Distance > (solid?.Distance ?? reach)) return solid;
            var point = origin.ToLodur() + direction.ToLodur() * (hit.Distance / direction.ToLodur().Length);
            return new RayHit(hit.Character, hit.Region, point.ToUnity(), hit.Normal.ToUnity(), (float)hit.Distance);
        }

        /// <summary>The y of the first solid surface straight below a point, or null. Puppets and severed limbs do
        /// not count.</summary>
        public float? GroundHeight(Vector3 point) =>
            _rays.First(point, new Vector3(0, -1, 0), float.PositiveInfinity, isLevelOnly: true)?.Point.y;

        internal static LodurStage For(LodurStage chosen, Component user)
        {
            var stage = chosen ? chosen : FindAnyObjectByType<LodurStage>();
            return stage ? stage : throw new InvalidOperationException($"{user.name} needs a LodurStage in the scene.");
        }

        internal Species SpeciesOf(TextAsset file) =>
            _species.TryGetValue(file, out var known) ? known : _species[file] = Crowd.AddSpecies(file.bytes);

        internal SkeletonMapper MapperOf(TextAsset file) =>
            _mappers.TryGetValue(file, out var known) ? known : _mappers[file] = SkeletonMapper.Load(file.bytes);

        /// <summary>Unity makes a new string each time that it is asked for a name.</summary>
        internal string NameOf(Collider collider)
        {
            if (_names.Count == MostNames) _names.Clear();
            return _names.TryGetValue(collider, out var known) ? known : _names[collider] = collider.name;
        }

        Stage NewStage()
        {
            var crowd = new Crowd(capacity, seed);
            if (simulated != 0) crowd.LimitSimulated(simulated);
            return new Stage(crowd, track ? new InferencePolicies(capacity) : null, Warn);
        }

        void Start()
        {
            if (setTimeStep) Time.fixedDeltaTime = (float)Shared.TimestepS;
        }

        void FixedUpdate()
        {
            if (!Stage.Step(Time.fixedDeltaTime) || Happened == null) return;
            foreach (var each in Crowd.Events()) Happened?.Invoke(each);
        }

        void OnDestroy() => _stage?.Dispose();

        void Warn(string message) => Debug.LogWarning(message, this);
    }
}
