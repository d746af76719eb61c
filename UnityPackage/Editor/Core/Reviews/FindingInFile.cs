namespace Linesman.Core
{
    internal readonly struct FindingInFile
    {
        public FindingInFile(FileReview file, Finding finding) => (File, Finding) = (file, finding);

        public FileReview File { get; }
        public Finding Finding { get; }
    }
}
