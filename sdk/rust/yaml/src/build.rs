//! Builds the tree from the parser's events, without recursion and within the limits.

use std::collections::BTreeMap;
use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle, Tag};

use super::source::{self, Source};
use super::{Error, Limits, Node, Value, scalar};

/// How many values aliases may add.
const MAX_ALIASED: usize = 2 << 20;
/// Bounds the work of parsing again after [`Source::tolerate`].
const MAX_REPARSED: usize = 16 << 20;

const HELP: &str = "check the indentation, and quote text that holds `: ` or starts with a sign";
const QUOTE_IT: &str = "put the value in quotes";

/// Reads one YAML document.
pub fn parse(text: &str, limits: Limits) -> Result<Node, Error> {
    if text.len() as u64 > limits.yaml_bytes {
        let message = format!("it is larger than the limit of {} bytes", limits.yaml_bytes);
        return Err(error(0, message, "move the data elsewhere, or raise `limits.yaml_bytes`"));
    }
    source::refuse_control_characters(text)?;
    let mut source = Source::new(text);
    let mut parsed_bytes = 0;
    'again: loop {
        let adapted = source.adapted();
        let mut builder = Builder { text, limits, ..Builder::default() };
        parsed_bytes += adapted.len();
        for event in Parser::new_from_str(&adapted) {
            match event {
                Ok((event, span)) => builder.take(&event, source.range(&event, span))?,
                Err(fault) if parsed_bytes < MAX_REPARSED && source.tolerate(&fault) => {
                    continue 'again;
                }
                Err(fault) => {
                    return Err(error(source.offset(*fault.marker()), fault.info(), HELP));
                }
            }
        }
        source::refuse_tabs(text, &builder.verbatim)?;
        return Ok(builder.root.unwrap_or(Node { span: 0..0, value: Value::Null }));
    }
}

fn error(offset: usize, message: impl Into<String>, help: &'static str) -> Error {
    Error { offset, message: message.into(), help }
}

/// A finished node, with the size that it has once its aliases are expanded.
#[derive(Clone)]
struct Built {
    node: Node,
    nodes: usize,
    depth: usize,
}

/// A collection whose end has not come yet.
struct Open {
    start: usize,
    anchor: usize,
    is_mapping: bool,
    children: Vec<Node>,
    /// The indices in `children` of `<<` keys.
    merges: Vec<usize>,
    nodes: usize,
    depth: usize,
}

#[derive(Default)]
struct Builder<'a> {
    text: &'a str,
    limits: Limits,
    open: Vec<Open>,
    anchors: BTreeMap<usize, Built>,
    root: Option<Node>,
    /// The spans of quoted and block scalars.
    verbatim: Vec<Range<usize>>,
    aliased: usize,
}

impl Builder<'_> {
    fn take(&mut self, event: &Event, span: Range<usize>) -> Result<(), Error> {
        match *event {
            Event::DocumentStart(_) if self.root.is_some() => {
                Err(error(span.start, "a second document starts here", "delete this `---`"))
            }
            Event::DocumentStart(_)
                if self.text[..span.start].lines().any(|line| line == "...") =>
            {
                Err(error(
                    span.start,
                    "the document starts after its end",
                    "delete the `...` above",
                ))
            }
            Event::Scalar(ref text, style, anchor, ref tag) => {
                let value = self.scalar(text, style, tag.as_deref(), &span)?;
                self.add(Built { node: Node { span, value }, nodes: 1, depth: 0 }, anchor)
            }
            Event::Alias(anchor) => self.alias(anchor, span),
            Event::SequenceStart(anchor, ref tag) => {
                self.start(false, anchor, tag.as_deref(), span)
            }
            Event::MappingStart(anchor, ref tag) => self.start(true, anchor, tag.as_deref(), span),
            Event::SequenceEnd | Event::MappingEnd => self.end(span),
            _ => Ok(()),
        }
    }

    fn scalar(
        &mut self,
        text: &str,
        style: ScalarStyle,
        tag: Option<&Tag>,
        span: &Range<usize>,
    ) -> Result<Value, Error> {
        let plain = style == ScalarStyle::Plain;
        if !plain {
            self.verbatim.push(span.clone());
        }
        let key_of = self.open.last_mut().filter(|o| o.is_mapping && o.children.len() % 2 == 0);
        match (standard_tag(tag, span.start)?, key_of) {
            (Some("str" | "binary"), _) => Ok(Value::String(text.into())),
            (Some("float" | "int"), _) => Ok(Value::Number(text.into())),
            (None, _) if !plain => Ok(Value::String(text.into())),
            (None, Some(_)) if text.is_empty() && self.text[span.start..].starts_with(':') => {
                Err(error(span.start, "a key is missing", HELP))
            }
            (None, Some(mapping)) if matches!(text, "<<" | "=") => {
                mapping.merges.extend((text == "<<").then_some(mapping.children.len()));
                Ok(Value::String(text.into()))
            }
            _ => scalar::resolve(text).map_err(|why| error(span.start, why, QUOTE_IT)),
        }
    }

    fn alias(&mut self, anchor: usize, span: Range<usize>) -> Result<(), Error> {
        let help = "write the data out, with fewer aliases";
        let Some(mut built) = self.anchors.get(&anchor).cloned() else {
            return Err(error(span.start, "an alias refers to what holds it", help));
        };
        self.aliased += built.nodes;
        if self.aliased > MAX_ALIASED {
            let message = format!("its aliases expand past the limit of {MAX_ALIASED} values");
            return Err(error(span.start, message, help));
        }
        self.refuse_depth(built.depth, span.start)?;
        built.node.span = span;
        self.add(built, 0)
    }

    fn refuse_depth(&self, more: usize, offset: usize) -> Result<(), Error> {
        let limit = self.limits.yaml_depth;
        if (self.open.len() + more) as u64 <= limit {
            return Ok(());
        }
        let message = format!("it is nested deeper than the limit of {limit} levels");
        Err(error(offset, message, "flatten the data, or raise `limits.yaml_depth`"))
    }

    fn start(
        &mut self,
        is_mapping: bool,
        anchor: usize,
        tag: Option<&Tag>,
        span: Range<usize>,
    ) -> Result<(), Error> {
        standard_tag(tag, span.start)?;
        self.refuse_depth(1, span.start)?;
        let (start, children, merges) = (span.start, Vec::new(), Vec::new());
        self.open.push(Open { start, anchor, is_mapping, children, merges, nodes: 1, depth: 1 });
        Ok(())
    }

    fn end(&mut self, span: Range<usize>) -> Result<(), Error> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        // A block collection has no closing sign: its event stands at whatever follows it.
        let last = open.children.last().filter(|_| span.is_empty());
        let span = open.start..last.map_or(span.end, |last| last.span.end).max(open.start);
        let value = match open.is_mapping {
            true => mapping(&open.children, &open.merges)?,
            false => Value::Sequence(open.children.into()),
        };
        let node = Node { span, value };
        self.add(Built { node, nodes: open.nodes, depth: open.depth }, open.anchor)
    }

    fn add(&mut self, built: Built, anchor: usize) -> Result<(), Error> {
        if anchor != 0 {
            self.anchors.insert(anchor, built.clone());
        }
        let Some(parent) = self.open.last_mut() else {
            self.root = Some(built.node);
            return Ok(());
        };
        if parent.is_mapping && parent.children.len() % 2 == 0 && built.depth > 0 {
            let message = format!("{} is used as a key", built.node.kind());
            return Err(error(built.node.span.start, message, QUOTE_IT));
        }
        parent.nodes += built.nodes;
        parent.depth = parent.depth.max(built.depth + 1);
        parent.children.push(built.node);
        Ok(())
    }
}

/// The name of a tag such as `!!str`. `safe_load` refuses all others.
fn standard_tag(tag: Option<&Tag>, offset: usize) -> Result<Option<&str>, Error> {
    const KNOWN: [&str; 12] = [
        "binary",
        "bool",
        "float",
        "int",
        "map",
        "null",
        "omap",
        "pairs",
        "seq",
        "set",
        "str",
        "timestamp",
    ];
    match tag {
        None => Ok(None),
        Some(tag) if tag.handle.is_empty() && tag.suffix == "!" => Ok(None),
        Some(tag) if tag.is_yaml_core_schema() && KNOWN.contains(&&*tag.suffix) => {
            Ok(Some(&tag.suffix))
        }
        Some(tag) => Err(error(offset, format!("the tag `!{}` is unknown", tag.suffix), QUOTE_IT)),
    }
}

/// Pairs up `children`. Own keys win over merged ones, and an earlier merged mapping over a later.
fn mapping(children: &[Node], merges: &[usize]) -> Result<Value, Error> {
    let (mut pairs, mut own) = (Vec::new(), Vec::new());
    for (index, [key, value]) in children.as_chunks().0.iter().enumerate() {
        if merges.binary_search(&(index * 2)).is_err() {
            own.push((key, value));
            continue;
        }
        for source in value.items().unwrap_or(std::slice::from_ref(value)).iter().rev() {
            let entries = source.entries().ok_or_else(|| {
                let message = format!("`<<` is given {}", source.kind());
                error(source.span.start, message, "merge a mapping, or a list of mappings")
            })?;
            pairs.extend(entries.iter().map(|(key, value)| (key, value)));
        }
    }
    let (mut entries, mut places) = (Vec::new(), BTreeMap::new());
    for (key, value) in pairs.into_iter().chain(own) {
        let place = *places.entry((key.kind(), key.scalar())).or_insert(entries.len());
        let entry = (key.clone(), value.clone());
        match entries.get_mut(place) {
            Some(earlier) => *earlier = entry,
            None => entries.push(entry),
        }
    }
    Ok(Value::Mapping(entries.into()))
}
