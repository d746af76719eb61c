namespace Linesman.Core
{
    /// <summary>What can go wrong between C# and the library, and what to do about each.</summary>
    internal static class Remedies
    {
        const string SeeWindow = "The top of the window under Window > Analysis > Linesman says how to put that right.";

        public static Error MissingLibrary(string cause) =>
            new Error(Error.LibraryMissing, $"Linesman's native library does not load: {cause}", SeeWindow);

        public static Error OutdatedLibrary(string difference) => new Error(
            Error.LibraryOutdated, $"Linesman's native library does not match this package: {difference}.", SeeWindow);

        public static Error LostJob() =>
            new Error(Error.Internal, "The native library no longer knows this job.", "Run it again.");

        public static Error Fault(string detail) => new Error(
            Error.Internal,
            $"Linesman failed unexpectedly ({detail}).",
            "Try again. If it fails again, open the log and report what it says.");
    }
}
