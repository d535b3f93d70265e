using System;

namespace Lodur
{
    /// <summary>Runs the tracker's exported ONNX models: walk.onnx, rise.onnx and hop.onnx.</summary>
    public interface IPolicies
    {
        /// <summary>
        /// Give a skill's model its input `observations`, and copy out its output `actions`.
        /// Each span holds one or more rows, one after another.
        /// </summary>
        void Run(Skill skill, int rows, ReadOnlySpan<float> observations, Span<float> actions);
    }
}
