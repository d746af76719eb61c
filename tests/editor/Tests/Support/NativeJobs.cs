using System.Collections.Generic;
using Linesman.Core;

namespace Linesman.MonoTests
{
    /// <summary>Looks into the library's own table of jobs, whose ids count up from 1.</summary>
    internal static class NativeJobs
    {
        public static bool AnyIsRunning => Statuses().Exists(status => status != NativeMethods.Finished);

        /// <summary>Uses up an id to find out.</summary>
        public static ulong NextId()
        {
            var probe = NativeLibrary.Start(new[] { (byte)'?' });
            NativeLibrary.Release(probe);
            return probe + 1;
        }

        /// <summary>What polling gives for each job that has not been released.</summary>
        public static List<int> Statuses()
        {
            var statuses = new List<int>();
            for (var id = NextId() - 1; id > 0; id--)
            {
                var status = NativeLibrary.Methods.linesman_poll(id, ulong.MaxValue, out var buffer, out var length, out _);
                if (status == NativeMethods.Finished) NativeLibrary.Methods.linesman_free(buffer, length);
                if (status != NativeMethods.UnknownJob) statuses.Add(status);
            }
            return statuses;
        }
    }
}
