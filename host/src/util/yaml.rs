//! The one module that knows the YAML crate.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::{self, DeserializeOwned, Deserializer, MapAccess, SeqAccess};
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{Error as Fault, MessageFormatter, Spanned, UserMessageFormatter};

use crate::error::{Error, Result};
use crate::place::{Place, Source};
use crate::util::secrets;
use crate::util::suggest::did_you_mean;

pub(crate) const DEFAULT_BYTES: u64 = 1 << 20;
pub(crate) const DEFAULT_DEPTH: usize = 128;

/// No setting raises the depth past this, because the parser recurses.
const GREATEST_DEPTH: usize = 512;

/// A YAML file that a user wrote. It keeps its source, so that a bad setting can be shown in it.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    source: Source,
    max_depth: usize,
}

impl Document {
    pub(crate) fn new(path: &str, bytes: Vec<u8>, max_depth: usize) -> Result<Self> {
        let text = a0kit_text::decode(bytes).map_err(|bad| Error::not_utf8(path, bad))?;
        // An error may quote any line of it.
        secrets::learn_config(&text);
        Ok(Self { source: Source::new(path, text), max_depth: max_depth.min(GREATEST_DEPTH) })
    }

    pub(crate) fn path(&self) -> &str {
        self.source.path()
    }

    /// The value, and an error for each key that `T` does not know. An empty file is the default.
    pub(crate) fn parse<T: DeserializeOwned + Default + JsonSchema>(
        &self,
    ) -> Result<(T, Vec<Error>)> {
        if self.source.text().lines().map(str::trim).all(says_nothing) {
            return Ok((T::default(), Vec::new()));
        }
        let mut unknown = Vec::new();
        let value = serde_saphyr::with_deserializer_from_str_with_options(
            self.source.text(),
            self.options(),
            |yaml| serde_ignored::deserialize(yaml, |path| unknown.push(segments(&path))),
        );
        let value = value.map_err(|error| self.explain(&error))?;
        Ok((value, unknown.iter().map(|path| self.unknown_key::<T>(path)).collect()))
    }

    /// The same for a file in which a mistyped key must not go unnoticed.
    pub(crate) fn parse_strictly<T: DeserializeOwned + Default + JsonSchema>(&self) -> Result<T> {
        let (value, unknown_keys) = self.parse()?;
        unknown_keys.into_iter().next().map_or(Ok(value), Err)
    }

    /// Reads another program's file, in which unknown and repeated keys are none of our business.
    pub(crate) fn parse_loosely<T: DeserializeOwned>(&self) -> Result<T> {
        let mut options = self.options();
        options.duplicate_keys = serde_saphyr::DuplicateKeyPolicy::LastWins;
        serde_saphyr::from_str_with_options(self.source.text(), options)
            .map_err(|error| self.explain(&error))
    }

    /// The place of the key at `path`, or of the nearest key above it. List items count from 0.
    pub(crate) fn locate(&self, path: &[impl AsRef<str>]) -> Place {
        let mut level: &Keys = &self.parse_loosely().unwrap_or_default();
        let mut place = Place::file(self.path());
        for segment in path.iter().map(AsRef::as_ref) {
            let Some(key) = level.0.iter().find(|key| key.name == segment) else { break };
            place = self.place(key.at);
            level = &key.below;
        }
        place
    }

    /// The line is masked before it is cut to size, which could leave part of a secret.
    fn place(&self, at: serde_saphyr::Location) -> Place {
        let masked = Source::new(self.path(), secrets::mask(self.source.text()));
        masked.at(at.line() as u32, at.column() as u32)
    }

    fn options(&self) -> serde_saphyr::Options {
        serde_saphyr::options! {
            // `off` is a level here, not a boolean.
            strict_booleans: true,
            with_snippet: false,
            budget: serde_saphyr::budget! { max_depth: self.max_depth },
        }
    }

    fn explain(&self, error: &Fault) -> Error {
        let place = error
            .location()
            .filter(|at| at.line() > 0)
            .map_or_else(|| Place::file(self.path()), |at| self.place(at));
        let (cause, help) = match error.original_error() {
            Fault::Budget { breach: BudgetBreach::Depth { .. }, .. } => (
                format!("it is nested deeper than the limit of {} levels", self.max_depth),
                "flatten it, or raise `limits.yaml_depth`",
            ),
            Fault::Budget { .. }
            | Fault::AliasReplayLimitExceeded { .. }
            | Fault::AliasExpansionLimitExceeded { .. }
            | Fault::AliasReplayStackDepthExceeded { .. } => (
                "it has too many values, with its aliases expanded".into(),
                "use fewer aliases, or make it shorter",
            ),
            Fault::InvalidScalar { ty: "u32" | "u64" | "usize", .. } => {
                ("this is not a whole number".into(), "write only digits, with no quotes or unit")
            }
            _ => (
                UserMessageFormatter.format_message(error.without_snippet()).into(),
                "correct it there; YAML indents with spaces, and text with `: ` or `#` needs quotes",
            ),
        };
        Error::usage(format!("`{}` is wrong: {cause}", self.path())).at(place).help(help)
    }

    fn unknown_key<T: JsonSchema>(&self, path: &[String]) -> Error {
        let key = path.last().map_or("", String::as_str);
        let schema = schemars::schema_for!(T).to_value();
        let definitions = schema["$defs"].as_object().into_iter().flat_map(|all| all.values());
        let objects = definitions.chain([&schema]).filter_map(|it| it["properties"].as_object());
        let known = objects.flat_map(|properties| properties.keys().map(String::as_str));
        Error::usage(format!("the key `{key}` is unknown and has no effect"))
            .at(self.locate(path))
            .help(did_you_mean(key, known.filter(|&name| name != key), "remove it"))
    }
}

fn says_nothing(line: &str) -> bool {
    line.is_empty() || line.starts_with('#') || line == "---" || line == "..."
}

fn segments(path: &serde_ignored::Path<'_>) -> Vec<String> {
    use serde_ignored::Path;
    match path {
        Path::Root => Vec::new(),
        Path::Seq { parent, index } => [segments(parent), vec![index.to_string()]].concat(),
        Path::Map { parent, key } => [segments(parent), vec![key.clone()]].concat(),
        Path::Some { parent }
        | Path::NewtypeStruct { parent }
        | Path::NewtypeVariant { parent } => segments(parent),
    }
}

/// The keys or list items of one node, without their values.
#[derive(Default)]
struct Keys(Vec<Key>);

struct Key {
    name: String,
    at: serde_saphyr::Location,
    below: Keys,
}

impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: Deserializer<'de>>(yaml: D) -> Result<Self, D::Error> {
        yaml.deserialize_any(Keys::default())
    }
}

macro_rules! scalars_have_no_keys {
    ($($visit:ident($($scalar:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $scalar)?) -> Result<Self, E> { Ok(self) })*
    };
}

impl<'de> de::Visitor<'de> for Keys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any YAML")
    }

    scalars_have_no_keys! {
        visit_unit(), visit_none(), visit_bool(bool), visit_i64(i64), visit_u64(u64),
        visit_f64(f64), visit_str(&str)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, below)) = map.next_entry::<Spanned<String>, _>()? {
            self.0.push(Key { name: key.value, at: key.referenced, below });
        }
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element::<Spanned<Self>>()? {
            let name = self.0.len().to_string();
            self.0.push(Key { name, at: item.referenced, below: item.value });
        }
        Ok(self)
    }
}
