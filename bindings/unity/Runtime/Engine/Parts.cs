using UnityEngine;

namespace Lodur.Unity
{
    /// <summary>Copies a link's plan into Unity's components.</summary>
    internal static class Parts
    {
        static Material _plain;

        /// <summary>The material that Unity gives a primitive is pink in a URP or HDRP player.</summary>
        static Material Plain => _plain ? _plain : _plain = new Material(Resources.Load<Shader>("Lodur/Shape"));

        public static void Place(GameObject part, Transform parent, Vec3 position, Quat rotation)
        {
            part.transform.SetParent(parent, worldPositionStays: false);
            part.transform.SetLocalPositionAndRotation(position.Narrow(), rotation.Narrow());
        }

        public static ArticulationBody AddBody(GameObject part, LinkPlan link)
        {
            var body = part.AddComponent<ArticulationBody>();
            if (link.Parent < 0) return body;
            body.jointType = ArticulationJointType.RevoluteJoint;
            body.twistLock = ArticulationDofLock.LimitedMotion;
            body.matchAnchors = false;
            (body.anchorPosition, body.parentAnchorPosition) = (default, link.PositionInParent.Narrow());
            body.anchorRotation = body.parentAnchorRotation = link.Anchor.Narrow();
            return body;
        }

        public static Collider AddCollider(GameObject part, SolidPlan solid, PhysicsMaterial material)
        {
            if (solid.IsBox)
            {
                var box = part.AddComponent<BoxCollider>();
                (box.center, box.size, box.sharedMaterial) = (solid.Centre.Narrow(), solid.Size.Narrow(), material);
                return box;
            }
            var capsule = part.AddComponent<CapsuleCollider>();
            (capsule.center, capsule.direction, capsule.sharedMaterial) =
                (solid.Centre.Narrow(), solid.Direction, material);
            (capsule.radius, capsule.height) = ((float)solid.Radius, (float)solid.Height);
            return capsule;
        }

        public static GameObject AddMesh(GameObject part, SolidPlan solid, Material material)
        {
            var mesh = GameObject.CreatePrimitive(solid.IsBox ? PrimitiveType.Cube : PrimitiveType.Capsule);
            var unwanted = mesh.GetComponent<Collider>();
            unwanted.enabled = false; // Destroy waits for the end of the frame
            Object.Destroy(unwanted);
            mesh.GetComponent<MeshRenderer>().sharedMaterial = material ? material : Plain;
            Place(mesh, part.transform, solid.Centre, solid.MeshRotation);
            (mesh.transform.localScale, mesh.layer) = (solid.MeshScale.Narrow(), part.layer);
            return mesh;
        }

        public static void Weigh(ArticulationBody body, LinkPlan link, double share)
        {
            body.automaticCenterOfMass = body.automaticInertiaTensor = false;
            (body.mass, body.centerOfMass) = ((float)(link.Mass * share), link.CentreOfMass.Narrow());
            (body.inertiaTensor, body.inertiaTensorRotation) = ((link.Inertia * share).Narrow(), Quaternion.identity);
        }

        public static void FreeOfDrag(ArticulationBody body)
        {
            body.linearDamping = body.angularDamping = body.jointFriction = 0;
            body.maxLinearVelocity = body.maxAngularVelocity = BodyPlan.FastestSpeed;
            body.maxDepenetrationVelocity = (float)Shared.PartingSpeed;
            if (body.isRoot)
                (body.solverIterations, body.solverVelocityIterations) =
                    (BodyPlan.SolverIterations, BodyPlan.SolverVelocityIterations);
            else body.maxJointVelocity = BodyPlan.FastestSpeed;
        }
    }
}
