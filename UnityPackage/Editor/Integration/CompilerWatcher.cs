using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.Compilation;

namespace Linesman.Integration
{
    /// <summary>Passes the errors of each compilation on to the Tests tab.</summary>
    internal static class CompilerWatcher
    {
        [InitializeOnLoadMethod]
        static void Initialize()
        {
            if (!EditorSession.IsMainEditor) return;
            var errors = new List<string>();
            CompilationPipeline.compilationStarted += _ => errors.Clear();
            CompilationPipeline.assemblyCompilationFinished += (_, messages) =>
                errors.AddRange(messages.Where(it => it.type == CompilerMessageType.Error).Select(it => it.message));
            CompilationPipeline.compilationFinished += _ =>
            {
                if (EditorSession.IsActive) EditorSession.Current.Explanations.Compiled(errors);
            };
        }
    }
}
