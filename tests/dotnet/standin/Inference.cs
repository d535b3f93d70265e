// The Inference Engine's members that the package uses, over ONNX Runtime.
using System;
using Lodur;

namespace Unity.InferenceEngine
{
    public enum BackendType { CPU }

    public sealed class ModelAsset : UnityEngine.Object
    {
        internal Model Model;
    }

    public sealed class Model
    {
        internal IPolicies Policies;
        internal Skill Skill;
        internal int ActionCount;
    }

    public static class ModelLoader
    {
        public static Model Load(ModelAsset modelAsset) => modelAsset.Model;
    }

    public readonly struct TensorShape
    {
        internal readonly int Rows, Columns;
        public TensorShape(int d1, int d0) => (Rows, Columns) = (d1, d0);
    }

    public abstract class Tensor : IDisposable
    {
        internal TensorShape Shape;
        internal bool IsPending;
        public void Reshape(TensorShape shape) => Shape = shape;
        public void CompleteAllPendingOperations() => IsPending = false;
        public void Dispose() { }
    }

    public sealed class Tensor<T> : Tensor where T : unmanaged
    {
        readonly T[] _data;

        public Tensor(TensorShape shape) => (Shape, _data) = (shape, new T[shape.Rows * shape.Columns]);

        internal Span<T> Data => IsPending ? throw new InvalidOperationException("It is pending.") : _data.AsSpan(
            0, Shape.Rows * Shape.Columns);

        public T this[int d1, int d0]
        {
            get => Data[d1 * Shape.Columns + d0];
            set => Data[d1 * Shape.Columns + d0] = value;
        }
    }

    public sealed class Worker : IDisposable
    {
        readonly Model _model;
        readonly Tensor<float> _output;

        public Worker(Model model, BackendType backendType) =>
            (_model, _output) = (model, new(new TensorShape(64, model.ActionCount)));

        public void Schedule(Tensor input)
        {
            _output.Reshape(new TensorShape(input.Shape.Rows, _model.ActionCount));
            _output.IsPending = false;
            _model.Policies.Run(_model.Skill, input.Shape.Rows, ((Tensor<float>)input).Data, _output.Data);
            input.IsPending = _output.IsPending = true;
        }

        public Tensor PeekOutput() => _output;

        public void Dispose() { }
    }
}
