using System;
using System.ComponentModel;
using System.Runtime.InteropServices;
using System.Text;

namespace Linesman.Core
{
    /// <summary>
    /// The system's own loader. Mono binds a <c>DllImport</c> to one file for as long as the process lives, and
    /// keeps the reason for a failure to itself.
    /// </summary>
    internal static class Loader
    {
        const int BindNow = 2;

        // The default on Linux. Without it on macOS, an older copy's exports would be seen by all.
        const int MacLocal = 4;

        /// <summary>Gives the address of each export by its name, and zero for one that is absent.</summary>
        /// <exception cref="DllNotFoundException">With the system's own words.</exception>
        public static Func<string, IntPtr> Open(string path) => Platform.Current.Os switch
        {
            Platform.Windows => OpenOnWindows(path),
            Platform.MacOs => OpenOnUnix(path, BindNow | MacLocal, Mac.dlopen, Mac.dlsym, Mac.dlerror),
            _ => OpenOnUnix(path, BindNow, Linux.dlopen, Linux.dlsym, Linux.dlerror),
        };

        static Func<string, IntPtr> OpenOnWindows(string path)
        {
            var library = Windows.LoadLibraryW(path.Replace('/', '\\'));
            if (library != IntPtr.Zero) return name => Windows.GetProcAddress(library, CString(name));
            var code = Marshal.GetLastWin32Error();
            throw new DllNotFoundException($"{new Win32Exception(code).Message} (error {code})");
        }

        static Func<string, IntPtr> OpenOnUnix(
            string path, int flags, Func<byte[], int, IntPtr> open, Func<IntPtr, byte[], IntPtr> find, Func<IntPtr> error)
        {
            // Mono looks a function up on its first call, and that would wipe the error.
            error();
            var library = open(CString(path), flags);
            if (library != IntPtr.Zero) return name => find(library, CString(name));
            throw new DllNotFoundException(Marshal.PtrToStringUTF8(error()));
        }

        static byte[] CString(string text) => Encoding.UTF8.GetBytes(text + '\0');

        static class Windows
        {
            const string Library = "kernel32";

            [DllImport(Library, CharSet = CharSet.Unicode, ExactSpelling = true, SetLastError = true)]
            public static extern IntPtr LoadLibraryW(string path);

            [DllImport(Library, ExactSpelling = true)]
            public static extern IntPtr GetProcAddress(IntPtr library, byte[] name);
        }

        static class Mac
        {
            const string Library = "/usr/lib/libSystem.B.dylib";

            [DllImport(Library)] public static extern IntPtr dlopen(byte[] path, int flags);
            [DllImport(Library)] public static extern IntPtr dlsym(IntPtr library, byte[] name);
            [DllImport(Library)] public static extern IntPtr dlerror();
        }

        static class Linux
        {
            const string Library = "libdl.so.2";

            [DllImport(Library)] public static extern IntPtr dlopen(byte[] path, int flags);
            [DllImport(Library)] public static extern IntPtr dlsym(IntPtr library, byte[] name);
            [DllImport(Library)] public static extern IntPtr dlerror();
        }
    }
}
