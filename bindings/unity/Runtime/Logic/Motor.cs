using System;

namespace Lodur.Unity
{
    /// <summary>One muscle's drive for a frame.</summary>
    internal readonly struct Motor
    {
        readonly double _target, _stiffness, _damping, _least, _most;

        public Motor(in Drives drives, int muscle)
        {
            (_target, _stiffness, _damping) =
                (drives.TargetRad[muscle], drives.Stiffness[muscle], drives.Damping[muscle]);
            (_least, _most) = (drives.LeastNm[muscle], drives.MostNm[muscle]);
        }

        public bool IsLimp => _least == _most;

        /// <summary>Only the flesh's damping, which needs no strength.</summary>
        public static LinkDrive Slack(in RigJoint joint) => new()
        {
            LowerDegrees = Axes.Degrees(joint.RangeRad.Low),
            UpperDegrees = Axes.Degrees(joint.RangeRad.High),
            Damping = joint.Damping,
            ForceLimit = float.MaxValue,
        };

        /// <summary>
        /// Unity has one force limit for both ways, so it gets that of the way that the muscle now pulls.
        /// </summary>
        public LinkDrive DriveOf(in RigJoint joint, double angle, double speed)
        {
            var drive = Slack(joint);
            if (IsLimp) return drive;
            (drive.TargetDegrees, drive.Stiffness) = (Axes.Degrees(_target), _stiffness);
            drive.Damping += _damping;
            drive.ForceLimit = Wanted(angle, speed) > 0 ? _most : -_least;
            return drive;
        }

        /// <summary>Its torque as a share of the human limit, from the state at the end of the frame.</summary>
        public double Effort(in RigJoint joint, double angle, double speed)
        {
            var torque = Math.Clamp(Wanted(angle, speed), _least, _most);
            return Math.Max(-torque / joint.TorqueNm.Low, torque / joint.TorqueNm.High);
        }

        double Wanted(double angle, double speed) => _stiffness * (_target - angle) - _damping * speed;
    }
}
