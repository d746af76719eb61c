pub(crate) enum Outcome {
    Passed,
    /// Why this machine could not run all of the part.
    Skipped(String),
}
