using UnityEngine;

namespace Lodur.Unity
{
    /// <summary>
    /// A plan, made of ArticulationBody parts. It sits at the top of the scene, where nothing scales it.
    /// </summary>
    internal sealed class Articulation : IArticulation
    {
        readonly BodyPlan _plan;
        readonly ArticulationBody[] _bodies;
        readonly Collider[] _colliders;
        readonly GameObject[] _meshes;
        readonly PhysicsMaterial _material;

        public Articulation(LodurCharacter owner, string title, BodyPlan plan, BodyState state, Puppet puppet)
        {
            var count = plan.Links.Count;
            var hasMeshes = owner.showShapes && !(owner.model && (puppet != null || owner.limbModel));
            (_plan, _bodies, _colliders, _meshes) =
                (plan, new ArticulationBody[count], new Collider[count], new GameObject[count]);
            _material =
                new PhysicsMaterial { staticFriction = plan.Friction, dynamicFriction = plan.Friction, bounciness = 0 };
            for (var index = 0; index < count; index++)
            {
                var link = plan.Links[index];
                var part = new GameObject(index == 0 ? $"{title} ({link.Name})" : link.Name);
                part.layer = owner.gameObject.layer;
                if (index == 0) part.transform.SetPositionAndRotation(state.Position.Narrow(), state.Rotation.Narrow());
                else Parts.Place(part, _bodies[link.Parent].transform, link.PositionInParent, Quat.Identity);
                _bodies[index] = Parts.AddBody(part, link);
                if (link.Solid == null) continue;
                _colliders[index] = Parts.AddCollider(part, link.Solid, _material);
                _meshes[index] = hasMeshes ? Parts.AddMesh(part, link.Solid, owner.material) : null;
                part.AddComponent<LodurPart>().Attach(owner.stage, puppet, link.Region, _colliders[index], title);
            }
            // Unity may make the articulation anew as links are added, so what it does not save is set last.
            for (var index = 0; index < count; index++)
            {
                Parts.FreeOfDrag(_bodies[index]);
                Parts.Weigh(_bodies[index], plan.Links[index], 1);
                if (index > 0) Drive(index, plan.Links[index].Slack);
            }
            IgnoreJoined();
            Write(state);
        }

        public bool IsGone => !Root;

        ArticulationBody Root => _bodies[0];

        public ArticulationBody BodyOf(Region region) => _bodies[_plan.LinkOf(region)];

        public void Read(BodyState state)
        {
            (state.Position, state.Rotation) = (Root.transform.position.Wide(), Root.transform.rotation.Wide());
            (state.Velocity, state.AngularVelocity) = MotionOf(0);
            for (var link = 1; link < _bodies.Length; link++)
                (state.Angles[link], state.Speeds[link]) =
                    (_bodies[link].jointPosition[0], _bodies[link].jointVelocity[0]);
        }

        public void Write(BodyState state)
        {
            Root.TeleportRoot(state.Position.Narrow(), state.Rotation.Narrow());
            (Root.linearVelocity, Root.angularVelocity) = (state.Velocity.Narrow(), state.AngularVelocity.Narrow());
            for (var link = 1; link < _bodies.Length; link++)
            {
                _bodies[link].jointPosition = new ArticulationReducedSpace((float)state.Angles[link]);
                _bodies[link].jointVelocity = new ArticulationReducedSpace((float)state.Speeds[link]);
            }
        }

        public (Vec3, Vec3) MotionOf(int link) =>
            (_bodies[link].linearVelocity.Wide(), _bodies[link].angularVelocity.Wide());

        public void Drive(int link, in LinkDrive drive) => _bodies[link].xDrive = new ArticulationDrive
        {
            driveType = ArticulationDriveType.Force,
            lowerLimit = (float)drive.LowerDegrees,
            upperLimit = (float)drive.UpperDegrees,
            target = (float)drive.TargetDegrees,
            stiffness = (float)drive.Stiffness,
            damping = (float)drive.Damping,
            forceLimit = (float)drive.ForceLimit,
        };

        public void Weigh(int link, double share, bool isSolid)
        {
            if (_colliders[link]) _colliders[link].enabled = isSolid;
            if (_meshes[link]) _meshes[link].SetActive(isSolid);
            Parts.Weigh(_bodies[link], _plan.Links[link], share);
            if (isSolid) IgnoreJoined();
        }

        public void Wake(double sleepThreshold)
        {
            Root.sleepThreshold = (float)sleepThreshold;
            Root.WakeUp();
        }

        public void Dispose()
        {
            Object.Destroy(_material);
            if (IsGone) return;
            Root.gameObject.SetActive(false); // Destroy alone would leave it for the rest of this frame's steps
            Object.Destroy(Root.gameObject);
        }

        /// <summary>Unity may forget this of a collider that has been switched off.</summary>
        void IgnoreJoined()
        {
            foreach (var (link, above) in _plan.Joined)
                if (_colliders[link].enabled && _colliders[above].enabled)
                    Physics.IgnoreCollision(_colliders[link], _colliders[above]);
        }
    }
}
