using System;
using System.Runtime.InteropServices;

namespace Lodur
{
    /// <summary>A native crowd and its memory, which is freed once, and never during a call.</summary>
    internal sealed unsafe class CrowdHandle : SafeHandle
    {
        readonly IntPtr _memory;
        readonly long _bytes;

        public CrowdHandle(ConfigRecord config) : base(IntPtr.Zero, ownsHandle: true)
        {
            var subject = $"A crowd has a capacity of 1 to {Constants.MostCharacters}, a seed of 0 or more, and room "
                + $"for up to {Constants.MostAddedSpecies} species";
            UIntPtr bytes;
            var status = Native.CrowdBytes(&config, &bytes);
            LodurException.Check(status, status == Status.OtherLayout ? "The native library does not fit" : subject);
            _bytes = (long)bytes;
            _memory = Marshal.AllocHGlobal((IntPtr)_bytes);
            GC.AddMemoryPressure(_bytes);
            IntPtr crowd;
            LodurException.Check(Native.Create(&config, (void*)_memory, bytes, &crowd), subject);
            SetHandle(crowd);
        }

        public override bool IsInvalid => _memory == IntPtr.Zero;

        public void Check(Status status)
        {
            if (status == Status.Ok) return;
            var message = LodurException.Text(Native.Error(this));
            GC.KeepAlive(this); // the text lies in the crowd's memory
            throw new LodurException(status, message ?? status.ToString());
        }

        protected override bool ReleaseHandle()
        {
            Marshal.FreeHGlobal(_memory);
            GC.RemoveMemoryPressure(_bytes);
            return true;
        }
    }
}
