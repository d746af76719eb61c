use linesman_csharp::Script;
use linesman_schema::Span;

/// A place of either kind, as a finding needs it.
pub(crate) struct Site<'a> {
    pub(crate) path: &'a str,
    pub(crate) text: &'a str,
    pub(crate) span: Span,
    pub(crate) symbol: String,
    /// What stays the same when lines move and the file is renamed.
    pub(crate) identity: String,
    pub(crate) script: Option<&'a Script>,
}
