using System;
using System.IO;
using System.Runtime.CompilerServices;
using Linesman.Core;

namespace Linesman.MonoTests
{
    /// <summary>Has every test and domain use one copy of the library, so that none has to make its own.</summary>
    internal static class SharedLibrary
    {
        /// <summary>A domain of this name loads its package's library, as in Unity.</summary>
        public const string OwnLibraryDomain = "A domain with its own library";

        public static LibraryFile File => new LibraryFile(Repository.Build, Path.Combine(Repository.Build, "loaded"));

        [ModuleInitializer]
        internal static void Locate()
        {
            if (AppDomain.CurrentDomain.FriendlyName != OwnLibraryDomain) NativeLibrary.Locate(File);
        }
    }
}

namespace System.Runtime.CompilerServices
{
    /// <summary>Mono's class library is older than C# 9.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class ModuleInitializerAttribute : Attribute { }
}
