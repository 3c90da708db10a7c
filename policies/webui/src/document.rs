//! One web file, and the pieces of code in it.

use std::ops::Range;

use a0kit_sdk::{Finding, ReadError, Repo};
use javascript::{Allocator, Fault, Script, SourceType};
use syntax::paths;

use crate::alpine::{self, Directive};
use crate::code::{Code, Position, Role};
use crate::markup::{self, Attribute, Tag};

const HANDLERS: [&str; 8] =
    ["onblur", "onchange", "onclick", "onerror", "oninput", "onkeydown", "onload", "onsubmit"];

/// A file of HTML or JavaScript.
pub struct Document {
    pub(crate) path: String,
    pub(crate) text: String,
    pub(crate) is_markup: bool,
    pub(crate) tags: Vec<Tag>,
    /// The directives that A0 adds to Alpine's.
    directives: Vec<String>,
    /// Why it was not read as UTF-8.
    misread: Option<Finding>,
}

/// Takes each piece of code, or the finding that says why it does not parse.
pub(crate) type Visitor<'v> = dyn FnMut(Result<&Code, Finding>) + 'v;

impl Document {
    /// None for a file that is neither HTML nor JavaScript.
    pub fn read(repo: &Repo, path: &str, directives: &[String]) -> Result<Option<Self>, ReadError> {
        let is_markup = match paths::extension(path).as_str() {
            "html" | "htm" | "xhtml" => true,
            "js" | "mjs" => false,
            _ => return Ok(None),
        };
        let mut misread = None;
        let text = repo.text(path).or_else(|error| {
            misread = Some(Finding::unreadable(path, &error).lower("a browser may only garble it"));
            repo.text_lossy(path)
        })?;
        let tags = if is_markup { markup::tags(&text) } else { Vec::new() };
        let (path, directives) = (path.to_owned(), directives.to_vec());
        Ok(Some(Self { path, text, is_markup, tags, directives, misread }))
    }

    /// Whether it may be opened by itself, and not only inside A0's page.
    pub(crate) fn is_whole_page(&self) -> bool {
        self.text.trim_start().get(..9).is_some_and(|it| it.eq_ignore_ascii_case("<!doctype"))
    }

    /// Each attribute that Alpine evaluates.
    pub(crate) fn directives(&self) -> impl Iterator<Item = (&Tag, &Attribute, Directive<'_>)> {
        let all =
            || self.tags.iter().flat_map(|tag| tag.attributes.iter().map(move |it| (tag, it)));
        // Vue writes `:` and `@` too, and no tag says where the reach of `x-ignore` ends.
        let is_foreign = all().any(|(_, it)| it.name.starts_with("v-") || it.name == "x-ignore")
            || self.is_whole_page() && !all().any(|(_, it)| it.name == "x-data");
        all().filter(move |_| !is_foreign).filter_map(|(tag, attribute)| {
            let is_first = tag.get(&attribute.name)?.span == attribute.span;
            let directive = Directive::of(&attribute.name, &self.directives)?;
            (is_first && !attribute.value.trim().is_empty()).then_some((tag, attribute, directive))
        })
    }

    /// Parses the file's scripts, event handlers and Alpine expressions.
    pub(crate) fn visit(&self, visit: &mut Visitor) {
        self.misread.iter().for_each(|finding| visit(Err(finding.clone())));
        let allocator = &mut Allocator::default();
        if !self.is_markup {
            self.script(allocator, 0..self.text.len(), SourceType::unambiguous(), visit);
        }
        for tag in &self.tags {
            if let Some(span) = &tag.script
                && tag.is_javascript()
                && tag.get("src").is_none()
            {
                let kind = if tag.is_module() { SourceType::mjs() } else { SourceType::script() };
                self.script(allocator, span.clone(), kind, visit);
            }
            for handler in tag.attributes.iter().filter(|it| HANDLERS.contains(&it.name.as_str())) {
                let wrapping = ("(function (event) { ".to_owned(), "\n})".to_owned());
                self.attribute(allocator, handler, &handler.value, wrapping, Role::Handler, visit);
            }
        }
        for (tag, attribute, directive) in self.directives() {
            let code = match (directive.name, alpine::split_loop(&attribute.value)) {
                ("for", Some((_, list))) => list,
                ("for", None) => {
                    let finding = Finding::new("this `x-for` names no list, so it shows nothing");
                    let finding = finding.span(&self.path, attribute.span.clone());
                    visit(Err(finding.help("write it as `item in items`")));
                    continue;
                }
                _ => &attribute.value,
            };
            let role = Role::Directive(tag, directive);
            self.attribute(allocator, attribute, code, directive.wrapping(code), role, visit);
        }
    }

    fn script(
        &self,
        allocator: &Allocator,
        span: Range<usize>,
        kind: SourceType,
        visit: &mut Visitor,
    ) {
        let text = self.text.get(span.clone()).unwrap_or_default();
        let position = Position { file: &self.text, span, lead: 0 };
        // A module need not import or export anything.
        let as_module = |fault| match kind.is_unambiguous() {
            true => Script::parse(allocator, text, SourceType::mjs()).or(Err(fault)),
            false => Err(fault),
        };
        match Script::parse(allocator, text, kind).or_else(as_module) {
            Ok(script) => visit(Ok(&Code { script, role: Role::Script, position })),
            Err(fault) => visit(Err(self.fault("this script", &position, fault))),
        }
    }

    /// `code` is the end of the attribute's value.
    fn attribute(
        &self,
        allocator: &mut Allocator,
        attribute: &Attribute,
        code: &str,
        (before, after): (String, String),
        role: Role,
        visit: &mut Visitor,
    ) {
        allocator.reset();
        let start = attribute.span.start + attribute.value.len() - code.len();
        let span = start.min(attribute.span.end)..attribute.span.end;
        let position = Position { file: &self.text, span, lead: before.len() };
        let text = before + code + &after;
        match Script::parse(allocator, &text, SourceType::script()) {
            Ok(script) => visit(Ok(&Code { script, role, position })),
            Err(fault) => {
                visit(Err(self.fault(&format!("this `{}`", attribute.name), &position, fault)));
            }
        }
    }

    fn fault(&self, subject: &str, position: &Position, fault: Fault) -> Finding {
        // The parser would quote what Alpine puts after the expression.
        let is_cut_off = position.lead > 0 && fault.offset >= position.lead + position.span.len();
        let reason = if is_cut_off { "it is not complete" } else { &fault.message };
        let message = format!("{subject} does not parse, so it never runs: {reason}");
        let finding = Fault { offset: position.offset(fault.offset), ..fault }.finding(&self.path);
        if finding.lowered.is_some() { finding } else { Finding { message, ..finding } }
    }
}
