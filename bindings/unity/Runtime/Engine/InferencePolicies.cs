using System;
using Unity.InferenceEngine;
using UnityEngine;

namespace Lodur.Unity
{
    /// <summary>Runs the package's policies on Unity's Inference Engine. They are small and are needed within the
    /// frame, so they run on the CPU.</summary>
    public sealed class InferencePolicies : IPolicies, IDisposable
    {
        readonly Worker[] _workers = new Worker[Constants.SkillCount];
        readonly Tensor<float>[] _inputs = new Tensor<float>[Constants.SkillCount];
        readonly int _capacity;

        /// <param name="capacity">That of the crowd.</param>
        public InferencePolicies(int capacity)
        {
            _capacity = capacity;
            for (var skill = 0; skill < _workers.Length; skill++)
            {
                var path = "Lodur/" + ((Skill)skill).ToString().ToLowerInvariant();
                var asset = Resources.Load<ModelAsset>(path);
                if (!asset)
                    throw new InvalidOperationException($"Resources/{path}.onnx has not been imported as a model.");
                _workers[skill] = new Worker(ModelLoader.Load(asset), BackendType.CPU);
            }
        }

        public void Run(Skill skill, int rows, ReadOnlySpan<float> observations, Span<float> actions)
        {
            int seen = observations.Length / rows, done = actions.Length / rows;
            var input = _inputs[(int)skill] ??= new Tensor<float>(new TensorShape(_capacity, seen));
            input.CompleteAllPendingOperations();
            input.Reshape(new TensorShape(rows, seen));
            for (var index = 0; index < observations.Length; index++)
                input[index / seen, index % seen] = observations[index];

            _workers[(int)skill].Schedule(input);
            var output = (Tensor<float>)_workers[(int)skill].PeekOutput();
            output.CompleteAllPendingOperations();
            for (var index = 0; index < actions.Length; index++) actions[index] = output[index / done, index % done];
        }

        public void Dispose()
        {
            foreach (var worker in _workers) worker.Dispose();
            foreach (var input in _inputs) input?.Dispose();
        }
    }
}
