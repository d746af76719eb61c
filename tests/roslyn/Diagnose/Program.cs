using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

/// <summary>
/// Prints Roslyn's diagnostics as lines of a path, a code and a message, with tabs between. The
/// compiler's own command line will not do: it stops before any method if a type is unknown.
/// </summary>
internal static class Program
{
    static readonly string[] ClassLibraries =
    {
        "mscorlib", "System", "System.Core", "System.Xml", "System.Xml.Linq", "Facades/netstandard",
    };

    /// <summary>
    /// <c>parse</c> and <c>bind</c> take each file of a folder alone, and print only errors.
    /// <c>compile ENGINE SYMBOLS FOLDER...</c> takes each folder as one assembly.
    /// </summary>
    static void Main(string[] arguments)
    {
        var options = new CSharpParseOptions(LanguageVersion.Preview);
        var home = Path.GetDirectoryName(typeof(object).Assembly.Location);
        var references = ClassLibraries.Select(name => Load(Path.Combine(home, name + ".dll"))).ToList();
        if (arguments[0] != "compile")
        {
            foreach (var tree in Parse(arguments[1], options))
            {
                var found = arguments[0] == "parse" ? tree.GetDiagnostics() : Compile("Script", new[] { tree }, references).GetDiagnostics();
                Print(found, DiagnosticSeverity.Error);
            }
            return;
        }
        options = options.WithPreprocessorSymbols(arguments[2].Split(';'));
        references.AddRange(Files(arguments[1], "*.dll").Select(Load));
        references.Add(Compile("Engine", Parse(arguments[1], options), references).ToMetadataReference());
        foreach (var folder in arguments.Skip(3))
            Print(Compile("Game", Parse(folder, options), references).GetDiagnostics(), DiagnosticSeverity.Warning);
    }

    static MetadataReference Load(string path) => MetadataReference.CreateFromFile(path);

    static IEnumerable<string> Files(string folder, string pattern) =>
        Directory.EnumerateFiles(folder, pattern, SearchOption.AllDirectories).OrderBy(path => path, StringComparer.Ordinal);

    static IEnumerable<SyntaxTree> Parse(string folder, CSharpParseOptions options) =>
        Files(folder, "*.cs").Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), options, path));

    static Compilation Compile(string name, IEnumerable<SyntaxTree> trees, IEnumerable<MetadataReference> references) =>
        CSharpCompilation.Create(name, trees, references, new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));

    static void Print(IEnumerable<Diagnostic> diagnostics, DiagnosticSeverity least)
    {
        foreach (var it in diagnostics.Where(it => it.Severity >= least && it.Location.IsInSource))
            Console.WriteLine($"{it.Location.SourceTree.FilePath}\t{it.Id}\t{it.GetMessage().Replace('\n', ' ')}");
    }
}
