using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Lodur.Unity.Logic")]

namespace Lodur
{
    /// <summary>The library's rules for a host, which the Unity package shares with the Python ones.</summary>
    internal static unsafe class Hosting
    {
        /// <summary>The length of the tick that is due, or 0.</summary>
        public static double TakeFrame(ref double waitingSeconds)
        {
            double dt;
            fixed (double* waiting = &waitingSeconds)
                LodurException.Check(Native.TakeFrame(waiting, &dt), "This time cannot be ticked");
            return dt;
        }

        public static void Watch(Crowd crowd, ref ThingRecord thing, double dt, string? source)
        {
            thing.Source = crowd.NumberOf(source);
            fixed (ThingRecord* pinned = &thing) crowd.Check(Native.Watch(crowd.Handle, pinned, dt));
        }

        public static void ReportTouch(Character character, TouchRecord touch, ThingRecord thing, string? source)
        {
            thing.Source = character.Crowd.NumberOf(source);
            character.Crowd.Check(Native.ReportTouch(character.Handle, character.Slot, &touch, &thing));
        }

        public static double HeatReach(ThingRecord thing)
        {
            double metres;
            LodurException.Check(Native.HeatReach(&thing, &metres), "This thing's heat cannot be worked out");
            return metres;
        }

        public static void PlaceProbes(Rig rig, in BodyPose pose, ref ProbesRecord probes)
        {
            fixed (RigRecord* record = &rig.Record)
            fixed (BodyPose* posed = &pose)
            fixed (ProbesRecord* placed = &probes)
                LodurException.Check(Native.PlaceProbes(record, posed, placed), "This pose cannot be probed");
        }

        public static void ReportRadiation(Character character, ThingRecord thing, in ProbesRecord probes)
        {
            fixed (ProbesRecord* pinned = &probes)
                character.Crowd.Check(Native.ReportRadiation(character.Handle, character.Slot, &thing, pinned));
        }

        public static void FindEfforts(Rig rig, in Drives drives, ref BodyPose pose)
        {
            fixed (RigRecord* record = &rig.Record)
            fixed (Drives* driven = &drives)
            fixed (BodyPose* posed = &pose)
                LodurException.Check(Native.FindEfforts(record, driven, posed), "These efforts cannot be worked out");
        }

        public static MuscleNumbers ForceLimits(in Drives drives, in BodyPose pose)
        {
            MuscleNumbers limits;
            fixed (Drives* driven = &drives)
            fixed (BodyPose* posed = &pose)
                LodurException.Check(Native.FindForceLimits(driven, posed, (double*)&limits), "These drives are bad");
            return limits;
        }

        /// <summary>True if the puppet may sleep.</summary>
        public static bool UpdateSleep(in Drives drives, double dt, ref double limpSeconds)
        {
            int maySleep;
            fixed (Drives* driven = &drives)
            fixed (double* limp = &limpSeconds)
                LodurException.Check(Native.UpdateSleep(driven, dt, limp, &maySleep), "These drives are bad");
            return maySleep != 0;
        }

        public static bool IsSound(in BodyPose pose)
        {
            fixed (BodyPose* posed = &pose) return Native.CheckPose(posed) == Status.Ok;
        }

        public static double LowestPoint(Rig rig, in BodyPose pose, Limbs without)
        {
            double height;
            fixed (RigRecord* record = &rig.Record)
            fixed (BodyPose* posed = &pose)
                LodurException.Check(Native.LowestPoint(record, posed, (int)without, &height), "This pose is bad");
            return height;
        }

        public static RigSegment CutSegment(Rig rig, Limb limb)
        {
            RigSegment segment;
            fixed (RigRecord* record = &rig.Record)
                LodurException.Check(Native.CutSegment(record, limb, &segment), "This limb cannot be cut");
            return segment;
        }
    }
}
