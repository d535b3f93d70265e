using System;
using System.IO;
using System.Text;

namespace Lodur
{
    /// <summary>Runs the policies on ONNX Runtime's native library, `onnxruntime`, which must be where .NET finds it.
    /// Call it from one thread at a time.</summary>
    public sealed unsafe class OnnxPolicies : IPolicies, IDisposable
    {
        static readonly byte[] Input = Encoding.ASCII.GetBytes("observations\0");
        static readonly byte[] Output = Encoding.ASCII.GetBytes("actions\0");
        readonly OnnxRuntime _runtime = new();
        readonly string[] _files = new string[Constants.SkillCount];
        readonly nint[] _sessions = new nint[Constants.SkillCount];
        nint _environment, _memoryInfo;

        /// <param name="folder">Holds walk.onnx, rise.onnx and hop.onnx. Unless given, it is `policies` beside the
        /// program, where a build puts the exported ones.</param>
        public OnnxPolicies(string? folder = null)
        {
            folder ??= Path.Combine(AppContext.BaseDirectory, "policies");
            try
            {
                _environment = _runtime.CreateEnvironment();
                _memoryInfo = _runtime.CreateMemoryInfo();
                for (var skill = 0; skill < Constants.SkillCount; skill++)
                {
                    var file = _files[skill] = Path.Combine(folder, $"{(Skill)skill}.onnx".ToLowerInvariant());
                    _sessions[skill] = _runtime.CreateSession(_environment, File.ReadAllBytes(file), file);
                }
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        ~OnnxPolicies() => Release();

        public void Run(Skill skill, int rows, ReadOnlySpan<float> observations, Span<float> actions)
        {
            if (_environment == 0) throw new ObjectDisposedException(nameof(OnnxPolicies));
            if ((uint)skill >= Constants.SkillCount) throw new ArgumentOutOfRangeException(nameof(skill));
            if (rows < 1 || observations.Length % rows != 0 || actions.Length % rows != 0)
                throw new ArgumentException($"The observations and the actions must each hold {rows} whole rows.");
            nint input = 0, output = 0;
            fixed (float* seen = observations, done = actions)
            fixed (byte* inputName = Input, outputName = Output)
            {
                try
                {
                    input = _runtime.CreateTensor(_memoryInfo, seen, observations.Length, rows);
                    output = _runtime.CreateTensor(_memoryInfo, done, actions.Length, rows);
                    _runtime.Run(_sessions[(int)skill], inputName, input, outputName, output, _files[(int)skill]);
                }
                finally
                {
                    _runtime.Release(OnnxRuntime.Call.ReleaseValue, input);
                    _runtime.Release(OnnxRuntime.Call.ReleaseValue, output);
                    GC.KeepAlive(this);
                }
            }
        }

        public void Dispose()
        {
            Release();
            GC.SuppressFinalize(this);
        }

        void Release()
        {
            if (_environment == 0) return;
            foreach (var session in _sessions) _runtime.Release(OnnxRuntime.Call.ReleaseSession, session);
            _runtime.Release(OnnxRuntime.Call.ReleaseMemoryInfo, _memoryInfo);
            _runtime.Release(OnnxRuntime.Call.ReleaseEnv, _environment);
            _environment = 0;
        }
    }
}
