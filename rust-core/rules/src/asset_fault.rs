//! A fault on a line of a file that is not a script.

use linesman_schema::{LineIndex, Span};
use linesman_unity::assets::{Asset, Object};

use crate::fault::Fault;
use crate::site::Site;

pub(crate) type AssetFault<'a> = Fault<'a, InAsset<'a>>;

pub(crate) struct InAsset<'a> {
    pub(crate) asset: Asset<'a>,
    /// None for the file as a whole.
    pub(crate) line: Option<u32>,
    object: Option<Object<'a>>,
    topic: Option<String>,
}

impl<'a> AssetFault<'a> {
    /// In the file being checked, or in its `.meta` file. The symbol is the path of the object
    /// that the line is about.
    pub(crate) fn on_line(
        asset: Asset<'a>,
        line: u32,
        message: impl Into<String>,
        suggestion: impl Into<String>,
    ) -> Self {
        let object = asset.object_on_line(line);
        Self::at(InAsset { asset, line: Some(line), object, topic: None }, message, suggestion)
    }

    /// For a file or folder as a whole, which need not be text.
    pub(crate) fn on_file(
        asset: Asset<'a>,
        message: impl Into<String>,
        suggestion: impl Into<String>,
    ) -> Self {
        Self::at(InAsset { asset, line: None, object: None, topic: None }, message, suggestion)
    }

    /// Identifies the finding within its file by this, instead of by its object and its line's text.
    pub(crate) fn about(mut self, topic: impl ToString) -> Self {
        self.place.topic = Some(topic.to_string());
        self
    }
}

impl<'a> InAsset<'a> {
    pub(crate) fn text(&self) -> &'a str {
        self.line.and_then(|_| self.asset.text().ok()).unwrap_or_default()
    }

    /// `lines` are those of [`Self::text`].
    pub(crate) fn site(&self, lines: &LineIndex<'_>) -> Site<'a> {
        let text = self.text();
        let line = self.line.and_then(|line| lines.line(line)).unwrap_or_default();
        let written = text[line.range()].trim_start();
        let start = line.end - written.len() as u32;
        // A GUID stays with its asset through a rename, and an object's id through any edit.
        let file = self.asset.guid().map_or_else(|| self.asset.path().into(), |it| it.to_string());
        let words = || written.split_whitespace().collect::<String>();
        let own_topic = || format!("{} {}", self.object.map_or(0, Object::id), words());
        Site {
            path: self.asset.path(),
            text,
            span: Span::new(start, start + written.trim_end().len() as u32),
            symbol: self.object.map_or_else(|| self.asset.name().into(), Object::path),
            identity: format!("{file} {}", self.topic.clone().unwrap_or_else(own_topic)),
            script: None,
        }
    }
}
