using System;
using System.IO;
using System.Runtime.InteropServices;

namespace Linesman.Core
{
    /// <summary>The C ABI in C# terms. Safe to call from any thread.</summary>
    internal static class NativeLibrary
    {
        static readonly object Gate = new object();
        static LibraryFile file;
        static NativeMethods loaded;

        /// <summary>Loads the library if need be, which can take a while. A failure is not remembered.</summary>
        public static NativeMethods Methods
        {
            get
            {
                lock (Gate) return loaded ??= Load(file);
            }
        }

        /// <summary>Says what to load, and loads nothing. A domain has one library, so only its first call counts.</summary>
        public static void Locate(LibraryFile library) => file ??= library;

        public static ulong Start(byte[] request)
        {
            var status = Methods.linesman_start(request, (UIntPtr)request.Length, out var job);
            // A refused request still has a job, whose one event says why.
            if (status < 0 && status != NativeMethods.BadRequest) throw Failure(status);
            return job;
        }

        /// <summary>The job's newest event, or null if there is none after <paramref name="seen"/>.</summary>
        public static byte[] Poll(ulong job, ref ulong seen)
        {
            var status = Methods.linesman_poll(job, seen, out var buffer, out var length, out var sequence);
            if (status == NativeMethods.Pending) return null;
            if (status < 0) throw Failure(status);
            try
            {
                var json = new byte[checked((int)length)];
                Marshal.Copy(buffer, json, 0, json.Length);
                seen = sequence;
                return json;
            }
            finally
            {
                Methods.linesman_free(buffer, length);
            }
        }

        /// <summary>Asks the job to stop. It still ends with an event.</summary>
        public static void Cancel(ulong job) => Methods.linesman_cancel(job);

        /// <summary>Cancels the job if it is running, and frees its result.</summary>
        public static void Release(ulong job) => Methods.linesman_release(job);

        /// <summary>Loads the library if need be. Null if it can be used.</summary>
        public static Error Problem()
        {
            try
            {
                _ = Methods;
                return null;
            }
            catch (NativeException failure)
            {
                return failure.Error;
            }
        }

        static NativeMethods Load(LibraryFile library)
        {
            try
            {
                var methods = new NativeMethods(Loader.Open(library.Copy()));
                var version = methods.linesman_abi_version?.Invoke();
                if (version == NativeMethods.AbiVersion) return methods;
                throw new NativeException(Remedies.OutdatedLibrary(version == null
                    ? "it gives no version"
                    : $"it speaks version {version}, and the package needs {NativeMethods.AbiVersion}"));
            }
            catch (Exception cause) when (cause is DllNotFoundException or IOException or UnauthorizedAccessException)
            {
                throw new NativeException(Remedies.MissingLibrary(cause.Message));
            }
        }

        static NativeException Failure(int status) => new NativeException(
            status == NativeMethods.UnknownJob ? Remedies.LostJob() : Remedies.Fault($"status {status}"));
    }

    internal sealed class NativeException : Exception
    {
        public NativeException(Error error) : base(error.Message) => Error = error;

        public Error Error { get; }
    }
}
