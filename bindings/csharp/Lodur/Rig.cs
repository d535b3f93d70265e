using System;
using System.Runtime.InteropServices;

namespace Lodur
{
    /// <summary>The mannequin for one height and weight.</summary>
    public sealed unsafe class Rig
    {
        static Rig? _reference;
        readonly RigSegment[] _segments;
        readonly RigJoint[] _joints;
        internal readonly RigRecord Record;

        Rig(RigRecord record)
        {
            Record = record;
            _segments = record.Segments.AsSpan().ToArray();
            _joints = record.Joints.AsSpan().ToArray();
        }

        /// <summary>The mannequin of 1.741 m and 73 kg.</summary>
        public static Rig Reference => _reference ??= new Rig(*Native.ReferenceRig());

        /// <summary>In metres.</summary>
        public double Height => Record.Height;

        /// <summary>In kilograms.</summary>
        public double Weight => Record.Weight;

        /// <summary>In the order of <see cref="Region"/>.</summary>
        public ReadOnlySpan<RigSegment> Segments => _segments;

        /// <summary>In the order of <see cref="Muscle"/>.</summary>
        public ReadOnlySpan<RigJoint> Joints => _joints;

        /// <summary>From the contents of an exported .rig file.</summary>
        public static Rig Load(ReadOnlySpan<byte> file)
        {
            if (file.Length != sizeof(RigRecord))
                throw new LodurException(Status.Damaged, $"A rig has {sizeof(RigRecord)} bytes, not {file.Length}.");
            var rig = new Rig(MemoryMarshal.Read<RigRecord>(file));
            var pose = default(BodyPose);
            pose.Rotations.AsSpan().Fill(Quat.Identity);
            LodurException.Check(rig.TryPoseRegions(ref pose), "This rig cannot be used");
            return rig;
        }

        /// <summary>Work out every other region's position and rotation from the pelvis's and the angles.</summary>
        public void PoseRegions(ref BodyPose pose) =>
            LodurException.Check(TryPoseRegions(ref pose), "This pose cannot be worked out");

        Status TryPoseRegions(ref BodyPose pose)
        {
            fixed (RigRecord* rig = &Record)
            fixed (BodyPose* pinned = &pose)
                return Native.PoseRegions(rig, pinned);
        }
    }
}
