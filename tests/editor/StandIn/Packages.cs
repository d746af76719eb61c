// Package Manager's events.

using System;
using System.Collections.Generic;

namespace UnityEditor.PackageManager
{
    public sealed class PackageInfo
    {
        public string name { get; internal set; }
    }

    public class PackageRegistrationEventArgs
    {
        public IReadOnlyList<PackageInfo> added { get; internal set; } = Array.Empty<PackageInfo>();
        public IReadOnlyList<PackageInfo> removed { get; internal set; } = Array.Empty<PackageInfo>();
    }

    public static class Events
    {
        public static Action<PackageRegistrationEventArgs> registeringPackages;
        public static Action<PackageRegistrationEventArgs> registeredPackages;
    }
}
