using System;
using System.Linq;
using Linesman.Core;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEngine;

namespace Linesman.Integration
{
    /// <summary>Stops a player build on a blocker, if the user has asked for that.</summary>
    internal sealed class BuildCheck : IPreprocessBuildWithReport
    {
        const int MaxListed = 10;

        // Before other preprocessors, which may take minutes.
        public int callbackOrder => -1000;

        public void OnPreprocessBuild(BuildReport report)
        {
            if (!PersonalSettings.CheckBeforeBuild.IsOn) return;
            var session = EditorSession.Current;
            var request = Request.Review(session.Host.ProjectRoot, Array.Empty<string>(), false, "", ModelUses.Off);
            var job = Job.Await(request, progress => EditorUtility.DisplayCancelableProgressBar(
                "Linesman", progress?.ToString() ?? "Reviewing the project", progress?.Fraction ?? 0));
            EditorUtility.ClearProgressBar();
            if (job.Error != null) throw Stop($"it could not review the project. {job.Error}");

            var findings = job.Response.Review.Findings;
            var blockers = Array.FindAll(findings, it => it.IsProblem && it.Severity == Severities.Blocker);
            if (blockers.Length == 0) return;
            if (!Application.isBatchMode)
            {
                session.Reviews.RefreshProject();
                EditorApplication.delayCall += () => LinesmanWindow.Show(TabId.Review);
            }
            var lines = blockers.Take(MaxListed).Select(it => $"\n{it.Path}({it.Line},{it.Column}): {it.Message}");
            throw Stop($"the project has {Wording.Count(blockers.Length, "blocker")}.{string.Concat(lines)}");
        }

        static BuildFailedException Stop(string reason) => new BuildFailedException(Wording.Literal(
            $"Linesman stopped the build: {reason}\nThis check can be switched off in Project Settings > Linesman."));
    }
}
