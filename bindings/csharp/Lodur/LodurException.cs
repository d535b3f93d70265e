using System;
using System.Runtime.InteropServices;

namespace Lodur
{
    /// <summary>A call was refused, and has changed nothing. The message says what was wrong.</summary>
    public sealed class LodurException : Exception
    {
        internal LodurException(Status status, string message) : base(message) => Status = status;

        public Status Status { get; }

        /// <summary>For the calls that have no crowd to hold a fuller message.</summary>
        internal static unsafe void Check(Status status, string subject)
        {
            if (status != Status.Ok)
                throw new LodurException(status, $"{subject}: {Text(Native.Name(Words.Status, (int)status))}");
        }

        internal static unsafe string? Text(byte* utf8) => Marshal.PtrToStringUTF8((IntPtr)utf8);
    }
}
