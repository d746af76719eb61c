using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Linesman.Core
{
    /// <summary>Saves a review as a file for people without the Editor.</summary>
    internal sealed class Export
    {
        static readonly (string Name, string Extension)[] Formats =
            { ("HTML", "html"), ("Markdown", "md"), ("SARIF", "sarif") };

        readonly Session session;
        readonly WriteJob render;
        string destination = "";

        public Export(Session session)
        {
            this.session = session;
            render = new WriteJob(session, response => Write(response.Export.Text));
        }

        public IEnumerable<Command> Commands(ReviewHistory reviews) => Formats.Select(format => new Command(
            $"Export/{format.Name}...",
            () => Start(reviews.Merged.Shown, format.Name, format.Extension),
            reviews.Merged.Shown != null && !render.IsRunning));

        public void Save(BinaryWriter writer)
        {
            render.Save(writer);
            writer.Write(destination);
        }

        public void Restore(BinaryReader reader)
        {
            render.Restore(reader);
            destination = reader.ReadString();
        }

        void Start(Results results, string format, string extension)
        {
            destination = session.Host.AskWhereToSave($"Export as {format}", "review", extension);
            if (destination == "") return;
            var advised = results.Files.Where(file => !file.IsOutdated && file.Findings.Any(it => it.IsModels)).ToArray();
            render.Run(new ExportRequest
            {
                Review = results.Scope,
                Format = format.ToLowerInvariant(),
                Findings = advised.SelectMany(file => file.Findings).Where(it => it.IsModels).ToArray(),
                Texts = Array.ConvertAll(advised, it => new ReviewedText { Path = it.Path, ContentHash = it.ContentHash }),
            });
        }

        void Write(string text)
        {
            try
            {
                File.WriteAllText(destination, text);
            }
            catch (Exception cause) when (cause is IOException or UnauthorizedAccessException)
            {
                session.SetNotice(new Error(Error.Unwritable, cause.Message, "Export it to another place."));
            }
        }
    }
}
