using System;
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

        [Tooltip("A Humanoid in the scene, in its T or A pose. Its bones will follow the puppet.")]
        public Animator model;

        [Tooltip("That model's export, from the package's Avatars folder, which keeps its hands and feet in place.")]
        public TextAsset avatarFile;

        [Tooltip("A prefab of that model with no scripts or colliders. A copy of it shows each severed limb.")]
        public Animator limbModel;

        [Tooltip("Leave the model to its Animator and your scripts, and use physics only while it must react.")]
        public bool followAnimator;

        [Tooltip("Draw its capsules and boxes, where no model is drawn.")]
        public bool showShapes = true;

        [Tooltip("For its capsules and boxes. Left empty, a plain one that works in any render pipeline.")]
        public Material material;

        Puppet _puppet;
        Skins _skins;
        bool _isResuming;

        public Character Character => Puppet.Character;

        Puppet Puppet => _puppet ??= Spawn();

        /// <summary>A region's body: push it, or hang something on its transform. It lasts while the character is
        /// simulated.</summary>
        public ArticulationBody BodyOf(Region region)
        {
            Puppet.MatchMode();
            return Puppet.Body is Articulation body
                ? body.BodyOf(region)
                : throw new InvalidOperationException($"{name} is kinematic, so it has no body. Call Simulate first.");
        }

        /// <summary>With followAnimator: fade back to the animation, from where this frame leaves the model's object.
        /// </summary>
        public void Resume() => _isResuming = true;

        IArticulation IEngine.Build(string title, BodyPlan plan, BodyState state, Puppet puppet) =>
            new Articulation(this, title, plan, state, puppet);

        void Start() => _puppet ??= Spawn();

        // After the Animator, so that the game's animation keeps only what the puppet lacks, such as the fingers.
        void LateUpdate()
        {
            if (_puppet == null) return;
            if (_puppet.Character.IsRemoved)
            {
                _skins?.Dispose();
                return;
            }
            if (followAnimator) _skins?.Follow(_puppet);
            if (_isResuming)
            {
                _isResuming = false;
                _puppet.Character.Resume();
            }
            _skins?.Show(_puppet);
        }

        void OnDestroy()
        {
            _skins?.Dispose();
            if (_puppet == null || _puppet.Character.IsRemoved) return;
            stage.Crowd.Remove(_puppet.Character);
            stage.Stage.RemoveUnbound();
        }

        Puppet Spawn()
        {
            stage = LodurStage.For(stage, this);
            var rig = rigFile ? Rig.Load(rigFile.bytes) : Rig.Reference;
            var kind = speciesFile ? stage.SpeciesOf(speciesFile) : species;
            if (model) _skins = NewSkins(rig);
            else if (followAnimator) throw new InvalidOperationException($"{name} has no model to follow.");
            // The inspector's "Everything" sets every bit, and 0.01f is just under 0.01.
            var lost = without & (Limbs)((1 << Constants.LimbCount) - 1);
            var character = stage.Crowd.Spawn(
                stage.Stage.FreeName(name), kind, resolve, tempo: (double)(decimal)tempo, rig: rig, without: lost);
            return stage.Stage.Bind(this, character, rig, transform.position.Wide(), transform.forward.Wide());
        }

        Skins NewSkins(Rig rig)
        {
            var file = avatarFile ? avatarFile : Resources.Load<TextAsset>("Lodur/reference");
            Func<IModel> newLimbModel = () => new HumanoidModel(Instantiate(limbModel));
            return new Skins(
                new HumanoidModel(model), limbModel ? newLimbModel : null, stage.MapperOf(file), avatarFile, rig);
        }
    }
}
