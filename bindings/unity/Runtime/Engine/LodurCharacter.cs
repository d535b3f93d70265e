using UnityEngine;

namespace Lodur.Unity
{
    /// <summary>A character and its puppet, which starts standing at this object's position, facing its way.
    /// The fields are read once, at Start or on first use.</summary>
    [DisallowMultipleComponent]
    public sealed class LodurCharacter : MonoBehaviour, IEngine
    {
        [Tooltip("Left empty, the scene's stage.")]
        public LodurStage stage;

        public Species species = Species.Human;

        [Tooltip("An exported species, from the package's Species folder, in place of a built-in one.")]
        public TextAsset speciesFile;

        [Tooltip("An exported height and weight, from the package's Rigs folder. Left empty, 1.741 m and 73 kg.")]
        public TextAsset rigFile;

        [Range(0, 1), Tooltip("Strength of will.")]
        public float resolve = 0.5f;

        [Range(0.01f, 100), Tooltip("How much faster than life its slow physiology runs.")]
        public float tempo = 1;

        [Tooltip("Limbs that it lost long ago.")]
        public Limbs without;

        [Tooltip("Draw its capsules and boxes.")]
        public bool showShapes = true;

        [Tooltip("For its capsules and boxes. Left empty, a plain one that works in any render pipeline.")]
        public Material material;

        Puppet _puppet;

        public Character Character => Puppet.Character;

        Puppet Puppet => _puppet ??= Spawn();

        /// <summary>A region's body: push it, or follow its transform with a mesh's bone.</summary>
        public ArticulationBody BodyOf(Region region) => ((Articulation)Puppet.Body).BodyOf(region);

        IArticulation IEngine.Build(string title, BodyPlan plan, BodyState state, Puppet puppet) =>
            new Articulation(this, title, plan, state, puppet);

        void Start() => _puppet ??= Spawn();

        void OnDestroy()
        {
            if (_puppet == null || _puppet.Character.IsRemoved) return;
            stage.Crowd.Remove(_puppet.Character);
            stage.Stage.RemoveUnbound();
        }

        Puppet Spawn()
        {
            stage = LodurStage.For(stage, this);
            var rig = rigFile ? Rig.Load(rigFile.bytes) : Rig.Reference;
            var kind = speciesFile ? stage.SpeciesOf(speciesFile) : species;
            // The inspector's "Everything" sets every bit, and 0.01f is just under 0.01.
            var lost = without & (Limbs)((1 << Constants.LimbCount) - 1);
            var character = stage.Crowd.Spawn(
                stage.Stage.FreeName(name), kind, resolve, tempo: (double)(decimal)tempo, rig: rig, without: lost);
            return stage.Stage.Bind(this, character, rig, transform.position.Wide(), transform.forward.Wide());
        }
    }
}
