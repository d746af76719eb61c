//! What analysis needs of each script, from the cache where possible and else by parsing.

mod resident;

use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use linesman_csharp::{
    AssemblyId, Defines, FACTS_FORMAT, Header, LazyScript, Limits, Outline, Refusal, Script,
};
use linesman_schema::{Cancel, Settings, Source, decode};
use linesman_unity::Layout;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

pub use self::resident::keep_scripts_loaded;
use self::resident::{RESIDENT, Record, Resident};
use crate::cache::{Cache, Part};
use crate::digest;

pub struct Facts {
    pub has_generated_header: bool,
    pub was_cached: bool,
    /// It was refused for a reason that may not hold next time.
    pub ran_out_of_time: bool,
    /// Or why the script cannot be analysed.
    pub parsed: Result<(Arc<Outline>, Arc<LazyScript>), String>,
}

/// The part of a record that is always loaded.
#[derive(Serialize, Deserialize)]
struct Head {
    has_generated_header: bool,
    outline: Result<Outline, String>,
}

pub struct FactReader {
    cache: Option<Cache>,
    resident: Option<&'static Resident>,
    /// By assembly.
    parsers: Vec<Arc<Parser>>,
}

/// Parses the scripts of one assembly.
struct Parser {
    source: Arc<dyn Source>,
    defines: Defines,
    defines_digest: u64,
    max_bytes: u64,
    cancel: Cancel,
}

impl Facts {
    pub fn refused(reason: String) -> Self {
        let parsed = Err(reason);
        Self { has_generated_header: false, was_cached: false, ran_out_of_time: false, parsed }
    }
}

impl FactReader {
    /// Works without a cache if `cache_folder` is none or cannot be used.
    pub fn new(
        source: &Arc<dyn Source>,
        layout: &Layout,
        settings: &Settings,
        cache_folder: Option<&Path>,
        cancel: &Cancel,
    ) -> Self {
        let format = digest((FACTS_FORMAT, Limits::default().max_depth));
        let cache = cache_folder.and_then(|folder| {
            let opened = Cache::open(folder, format);
            opened.inspect_err(|error| tracing::info!(?folder, %error, "no cache")).ok()
        });
        let parser = |defines: &Defines| Parser {
            source: Arc::clone(source),
            defines: defines.clone(),
            defines_digest: digest(defines),
            max_bytes: settings.max_script_bytes(),
            cancel: cancel.clone(),
        };
        let parsers = layout.assemblies().iter().map(|it| Arc::new(parser(&it.defines))).collect();
        Self { cache, resident: RESIDENT.get(), parsers }
    }

    /// A script that `is_wanted_soon` stays in memory once parsed. Any other is dropped and loaded
    /// again if analysis touches it, so that a large package cache costs only its outlines.
    pub fn read(&self, path: &str, assembly: AssemblyId, is_wanted_soon: bool) -> Facts {
        let parser = &self.parsers[assembly.0 as usize];
        self.try_read(path, parser, is_wanted_soon)
            .unwrap_or_else(|error| Facts::refused(format!("it cannot be read: {error}")))
    }

    /// Whether the cache holds far more than the scripts read so far need.
    pub fn is_cache_bloated(&self) -> bool {
        self.cache.as_ref().is_some_and(Cache::is_bloated)
    }

    /// Writes the cache. `is_complete` says that what has not been read is no longer needed.
    pub fn finish(self, is_complete: bool) {
        if let Some(Err(error)) = self.cache.map(|cache| cache.save(is_complete)) {
            tracing::info!(%error, "the cache was not saved");
        }
    }

    fn try_read(&self, path: &str, parser: &Arc<Parser>, keep: bool) -> io::Result<Facts> {
        // The stamp is taken before the bytes: after an edit in between, it is never seen again.
        let stamp = parser.source.stamp(path)?;
        let stamp_key = stamp.map(|stamp| digest((path, stamp, parser.max_bytes)));
        let stamped = self.cache.as_ref().zip(stamp_key);
        let remembered = stamped.and_then(|(cache, key)| cache.number(key));
        if let Some(facts) = remembered.and_then(|content| self.cached(path, content, parser)) {
            return Ok(facts);
        }
        let bytes = parser.source.read(path, parser.max_bytes + 1)?;
        if bytes.len() as u64 > parser.max_bytes {
            return parser.too_large(path, parser.source.info(path)?.size);
        }
        let content = xxh3_64(&bytes);
        if let Some((cache, key)) = stamped.filter(|_| remembered.is_none()) {
            cache.add_number(key, content);
        }
        let cached = remembered.is_none().then(|| self.cached(path, content, parser)).flatten();
        Ok(cached.unwrap_or_else(|| self.parse(path, &bytes, content, parser, keep)))
    }

    fn cached(&self, path: &str, content: u64, parser: &Arc<Parser>) -> Option<Facts> {
        let cache = self.cache.as_ref()?;
        let keys = [false, true].map(|has_conditions| parser.key(content, has_conditions));
        let (key, [head, body]) = keys.into_iter().find_map(|it| Some((it, cache.parts(it)?)))?;
        let record = match self.resident.and_then(|resident| resident.get(key)) {
            Some(record) => record,
            None => self.record(Some(key), postcard::from_bytes(&head.read()?).ok()?, None),
        };
        Some(parser.facts(path, content, record, Some(body), true))
    }

    /// `key` is none for what is not in the cache.
    fn record(&self, key: Option<u64>, head: Head, script: Option<Script>) -> Arc<Record> {
        let record = Arc::new(Record {
            has_generated_header: head.has_generated_header,
            outline: head.outline.map(Arc::new),
            script: script.map(Arc::new).map_or_else(OnceLock::new, OnceLock::from),
        });
        if let Some((resident, key)) = self.resident.zip(key) {
            resident.add(key, &record);
        }
        record
    }

    fn parse(
        &self,
        path: &str,
        bytes: &[u8],
        content: u64,
        parser: &Arc<Parser>,
        keep: bool,
    ) -> Facts {
        let text = decode(bytes).map(|decoded| decoded.text).map_err(|error| error.to_string());
        let has_generated_header = text.as_deref().is_ok_and(|text| Header::of(text).is_generated);
        let mut is_repeatable = true;
        let script = text.and_then(|text| {
            parser.parse(text).map_err(|refusal| {
                is_repeatable = !matches!(refusal, Refusal::TooSlow { .. } | Refusal::Cancelled);
                refusal.to_string()
            })
        });
        let outline = script.as_ref().map(Outline::of).map_err(Clone::clone);
        let head = Head { has_generated_header, outline };
        let script = script.ok();
        let key = parser.key(content, script.as_ref().is_none_or(Script::has_conditions));
        let body = self.cache.as_ref().filter(|_| is_repeatable).and_then(|cache| {
            let body = script.as_ref().map(Script::to_bytes).unwrap_or_default();
            cache.add_parts(key, &postcard::to_stdvec(&head).ok()?, &body)
        });
        let record = self.record(body.is_some().then_some(key), head, script.filter(|_| keep));
        let facts = parser.facts(path, content, record, body, false);
        Facts { ran_out_of_time: !is_repeatable, ..facts }
    }
}

/// Parses text that has passed the size limit, which is on a script's bytes as saved.
pub fn parse_script(text: String, defines: &Defines, cancel: &Cancel) -> Result<Script, Refusal> {
    let limits = Limits { max_bytes: text.len(), ..Limits::default() };
    Script::parse(text, defines, &limits, cancel)
}

impl Parser {
    fn parse(&self, text: String) -> Result<Script, Refusal> {
        parse_script(text, &self.defines, &self.cancel)
    }

    /// A new scripting symbol costs only the scripts that have an `#if`.
    fn key(&self, content: u64, has_conditions: bool) -> u64 {
        digest((content, self.defines.builds, has_conditions.then_some(self.defines_digest)))
    }

    fn facts(
        self: &Arc<Self>,
        path: &str,
        content: u64,
        record: Arc<Record>,
        body: Option<Part>,
        was_cached: bool,
    ) -> Facts {
        let (has_generated_header, outline) = (record.has_generated_header, record.outline.clone());
        let (parser, path) = (Arc::clone(self), path.to_owned());
        let script = LazyScript::new(move || {
            if record.script.get().is_none() {
                let cached = body.as_ref().and_then(|body| Script::from_bytes(&body.read()?));
                let script = cached.or_else(|| parser.parse_again(&path, content))?;
                _ = record.script.set(Arc::new(script));
            }
            record.script.get().cloned()
        });
        let parsed = outline.map(|outline| (outline, Arc::new(script)));
        Facts { has_generated_header, was_cached, ran_out_of_time: false, parsed }
    }

    /// None if the file has changed, since its outline would no longer fit.
    fn parse_again(&self, path: &str, content: u64) -> Option<Script> {
        let bytes = self.source.read(path, self.max_bytes).ok()?;
        let bytes = Some(bytes).filter(|bytes| xxh3_64(bytes) == content)?;
        self.parse(decode(&bytes).ok()?.text).ok()
    }

    fn too_large(&self, path: &str, size: u64) -> io::Result<Facts> {
        let header = decode(&self.source.read(path, Header::BYTES as u64)?);
        let reason = format!(
            "it is {} KB, over the limit of {} KB (`max_script_kb` in {})",
            size.div_ceil(1024),
            self.max_bytes / 1024,
            Settings::FILE_NAME
        );
        let has_generated_header = header.is_ok_and(|it| Header::of(&it.text).is_generated);
        Ok(Facts { has_generated_header, ..Facts::refused(reason) })
    }
}

#[cfg(test)]
mod tests;
