namespace Lodur
{
    public sealed unsafe partial class Crowd
    {
        /// <summary>Let at most so many characters be simulated at once. One that is spawned past that starts out
        /// kinematic.</summary>
        public void LimitSimulated(int most) => Check(Native.LimitSimulated(Handle, most));

        /// <summary>The first kinematic character that a ray enters, or null. An engine's own rays miss them.</summary>
        public (Character Character, Region Region, double Distance, Vec3 Normal)? CastRay(
            Vec3 origin, Vec3 direction, Character? ignored = null)
        {
            HitRecord hit;
            Check(Native.CastRay(Handle, (double*)&origin, (double*)&direction, ignored?.Slot ?? -1, &hit));
            if (hit.Slot < 0) return null;
            foreach (var each in this)
                if (each.Slot == hit.Slot) return (each, hit.Region, hit.Distance, hit.Normal);
            return null;
        }
    }
}
