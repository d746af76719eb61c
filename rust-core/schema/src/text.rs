//! The one place where bytes become text and text becomes bytes again.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TextError {
    #[error("it holds NUL bytes, so it is binary or UTF-16 without a byte order mark")]
    Binary,
    #[error("the new text has a character that {0} cannot hold")]
    Unencodable(&'static str),
}

pub struct Decoded {
    /// Without the byte order mark, with the file's own line endings.
    pub text: String,
    pub encoding: FileEncoding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileEncoding {
    encoding: &'static Encoding,
    has_bom: bool,
}

/// Bytes that are invalid in the file's encoding become U+FFFD.
pub fn decode(bytes: &[u8]) -> Result<Decoded, TextError> {
    let (encoding, bom_length) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let text = encoding.decode_without_bom_handling(&bytes[bom_length..]).0.into_owned();
    if text.contains('\0') {
        return Err(TextError::Binary);
    }
    Ok(Decoded { text, encoding: FileEncoding { encoding, has_bom: bom_length > 0 } })
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

impl FileEncoding {
    pub const UTF_8: Self = Self { encoding: UTF_8, has_bom: false };

    pub fn name(self) -> &'static str {
        self.encoding.name()
    }

    /// Whether the bytes alone do not prove it.
    pub fn is_guessed(self) -> bool {
        !self.has_bom && self.encoding != UTF_8
    }

    pub fn encode(self, text: &str) -> Result<Vec<u8>, TextError> {
        let text = if self.has_bom { format!("\u{feff}{text}") } else { text.to_owned() };
        // encoding_rs does not write UTF-16.
        if self.encoding == UTF_16LE {
            return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        }
        if self.encoding == UTF_16BE {
            return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        match self.encoding.encode(&text) {
            (bytes, _, false) => Ok(bytes.into_owned()),
            (_, _, true) => Err(TextError::Unencodable(self.name())),
        }
    }
}

/// Identifies a decoded text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct ContentHash(String);

impl ContentHash {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn of(text: &str) -> Self {
        Self(format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCRIPT: &str = "// 敌人的移动速度，每秒多少米\r\nclass Enemy { }\r\n";

    #[test]
    fn every_encoding_reads_the_same_and_is_written_back_unchanged() {
        let marked = format!("\u{feff}{SCRIPT}");
        let files: [Vec<u8>; 5] = [
            SCRIPT.into(),
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            encoding_rs::GBK.encode(SCRIPT).0.into_owned(),
        ];
        for bytes in files {
            let decoded = decode(&bytes).unwrap();
            assert_eq!(decoded.text, SCRIPT);
            assert_eq!(decoded.encoding.encode(&decoded.text).unwrap(), bytes);
        }
    }

    #[test]
    fn binary_files_and_unencodable_text_are_errors() {
        assert_eq!(decode(b"c\0l\0").err(), Some(TextError::Binary));
        let gbk = decode(&encoding_rs::GBK.encode(SCRIPT).0).unwrap().encoding;
        assert_eq!(gbk.encode("😀"), Err(TextError::Unencodable("GBK")));
    }
}
