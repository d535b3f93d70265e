using System;
using System.Runtime.InteropServices;

namespace Lodur
{
    /// <summary>The few calls of ONNX Runtime's C API that running a policy takes.</summary>
    internal sealed unsafe class OnnxRuntime
    {
        const uint ApiVersion = 1; // later versions only add to the table
        const int LogOnlyFatal = 4, FloatElements = 1, DeviceAllocator = 0, DefaultMemory = 0;
        readonly void** _table;

        /// <summary>Places in the table of functions that `OrtApi` is.</summary>
        public enum Call
        {
            GetErrorMessage = 2,
            CreateEnv = 3,
            DisableTelemetryEvents = 6,
            CreateSessionFromArray = 8,
            Run = 9,
            CreateSessionOptions = 10,
            SetIntraOpNumThreads = 24,
            SetInterOpNumThreads = 25,
            CreateTensorWithDataAsOrtValue = 49,
            CreateCpuMemoryInfo = 69,
            ReleaseEnv = 92,
            ReleaseStatus = 93,
            ReleaseMemoryInfo = 94,
            ReleaseSession = 95,
            ReleaseValue = 96,
            ReleaseSessionOptions = 100,
        }

        public OnnxRuntime()
        {
            // Unless this is set before it starts, it stores an id for the machine and reports its use to Microsoft.
            const string optOut = "ORT_DISABLE_TELEMETRY";
            if (!RuntimeInformation.IsOSPlatform(OSPlatform.Windows)) setenv(optOut, "1", overwrite: 0);
            else Environment.SetEnvironmentVariable(optOut, Environment.GetEnvironmentVariable(optOut) ?? "1");
            _table = ((delegate* unmanaged[Cdecl]<uint, void**>)OrtGetApiBase()[0])(ApiVersion);
        }

        // Outside Windows, .NET changes only its own copy of the environment.
        [DllImport("libc")]
        static extern int setenv(string name, string value, int overwrite);

        void* this[Call call] => _table[(int)call];

        public nint CreateEnvironment()
        {
            nint made;
            byte noName = 0;
            var create = (delegate* unmanaged[Cdecl]<int, byte*, nint*, nint>)this[Call.CreateEnv];
            Check(create(LogOnlyFatal, &noName, &made));
            Check(((delegate* unmanaged[Cdecl]<nint, nint>)this[Call.DisableTelemetryEvents])(made));
            return made;
        }

        public nint CreateMemoryInfo()
        {
            nint made;
            var create = (delegate* unmanaged[Cdecl]<int, int, nint*, nint>)this[Call.CreateCpuMemoryInfo];
            Check(create(DeviceAllocator, DefaultMemory, &made));
            return made;
        }

        /// <summary>The policy runs on the caller's thread alone.</summary>
        public nint CreateSession(nint environment, ReadOnlySpan<byte> model, string subject)
        {
            nint options, made;
            Check(((delegate* unmanaged[Cdecl]<nint*, nint>)this[Call.CreateSessionOptions])(&options));
            try
            {
                Check(((delegate* unmanaged[Cdecl]<nint, int, nint>)this[Call.SetIntraOpNumThreads])(options, 1));
                Check(((delegate* unmanaged[Cdecl]<nint, int, nint>)this[Call.SetInterOpNumThreads])(options, 1));
                var create =
                    (delegate* unmanaged[Cdecl]<nint, byte*, nint, nint, nint*, nint>)this[Call.CreateSessionFromArray];
                fixed (byte* bytes = model) Check(create(environment, bytes, model.Length, options, &made), subject);
                return made;
            }
            finally
            {
                Release(Call.ReleaseSessionOptions, options);
            }
        }

        /// <summary>A view of the caller's numbers.</summary>
        public nint CreateTensor(nint memoryInfo, float* numbers, int length, int rows)
        {
            nint made;
            var shape = stackalloc long[] { rows, length / rows };
            var create = (delegate* unmanaged[Cdecl]<nint, float*, nint, long*, nint, int, nint*, nint>)
                this[Call.CreateTensorWithDataAsOrtValue];
            Check(create(memoryInfo, numbers, (nint)length * sizeof(float), shape, 2, FloatElements, &made));
            return made;
        }

        public void Run(nint session, byte* inputName, nint input, byte* outputName, nint output, string subject)
        {
            var run =
                (delegate* unmanaged[Cdecl]<nint, nint, byte**, nint*, nint, byte**, nint, nint*, nint>)this[Call.Run];
            Check(run(session, 0, &inputName, &input, 1, &outputName, 1, &output), subject);
        }

        public void Release(Call release, nint thing)
        {
            if (thing != 0) ((delegate* unmanaged[Cdecl]<nint, void>)this[release])(thing);
        }

        void Check(nint status, string subject = "a call")
        {
            if (status == 0) return;
            var message =
                LodurException.Text(((delegate* unmanaged[Cdecl]<nint, byte*>)this[Call.GetErrorMessage])(status));
            Release(Call.ReleaseStatus, status);
            throw new LodurException(Status.Damaged, $"ONNX Runtime refused {subject}: {message}");
        }

        [DllImport("onnxruntime")]
        static extern void** OrtGetApiBase();
    }
}
