//! Gherkin's grammar, over lines.

use crate::ast::{
    Description, DocString, Document, Error, Examples, Feature, Header, Row, Rule, Scenario, Step,
    Text,
};
use crate::dialect::Dialect;
use crate::line::{Line, lines};

/// Reads a feature file that has no byte order mark.
pub fn parse(text: &str) -> Result<Document, Error> {
    // A file whose lines end in a bare CR would otherwise be one long title.
    let text = if text.contains('\n') { text } else { &text.replace('\r', "\n") };
    let lines: Vec<_> = lines(text).collect();
    let dialect = dialect(&lines)?;
    let (comments, descriptions) = Default::default();
    let mut parser = Parser { lines: &lines, dialect, tags: None, comments, descriptions };
    let feature = parser.feature()?;
    parser.finish(feature.is_some())?;
    Ok(Document { feature, comments: parser.comments, descriptions: parser.descriptions })
}

/// The language that a feature file is written in.
pub fn dialect_of(text: &str) -> Result<Dialect, Error> {
    dialect(&lines(text).collect::<Vec<_>>())
}

/// The language that a comment above everything else names, or English.
fn dialect(lines: &[Line]) -> Result<Dialect, Error> {
    let mut top =
        lines.iter().take_while(|line| line.text.is_empty() || line.text.starts_with('#'));
    let unnamed = (Line { number: 1, raw: "", text: "", start: 0 }, "en");
    let (line, code) = top.find_map(|line| Some((*line, line.language()?))).unwrap_or(unnamed);
    Dialect::named(code).ok_or_else(|| {
        line.error(format!("Gherkin has no language `{code}`"), "use a code such as `en` or `fr`")
    })
}

/// A header line with the tags above it.
struct Opened {
    name: String,
    header: Text,
    tags: Vec<Text>,
}

struct Parser<'a> {
    /// Those not yet read.
    lines: &'a [Line<'a>],
    dialect: Dialect,
    /// Tags that wait for their header, and the last line of them.
    tags: Option<(Vec<Text>, Line<'a>)>,
    comments: Vec<Text>,
    descriptions: Vec<Description>,
}

impl<'a> Parser<'a> {
    fn feature(&mut self) -> Result<Option<Feature>, Error> {
        let Some(Opened { name, header, tags }) = self.open(Header::Feature)? else {
            return Ok(None);
        };
        let (background, scenarios) = self.body()?;
        let mut rules = Vec::new();
        while let Some(Opened { name, header, tags }) = self.open(Header::Rule)? {
            let (background, scenarios) = self.body()?;
            rules.push(Rule { name, header, tags, background, scenarios });
        }
        Ok(Some(Feature { name, header, tags, background, scenarios, rules }))
    }

    /// The background and the scenarios of a feature or a rule.
    fn body(&mut self) -> Result<(Vec<Step>, Vec<Scenario>), Error> {
        let background = match self.open(Header::Background)? {
            Some(_) => self.steps()?,
            None => Vec::new(),
        };
        let mut scenarios = Vec::new();
        while let Some(Opened { name, header, tags }) = self.open(Header::Scenario)? {
            let (steps, mut examples) = (self.steps()?, Vec::new());
            while let Some(Opened { header, tags, .. }) = self.open(Header::Examples)? {
                examples.push(Examples { header, tags, table: self.table()? });
            }
            scenarios.push(Scenario { name, header, tags, steps, examples });
        }
        Ok((background, scenarios))
    }

    /// Reads a header of this kind, with its tags and its description, if one comes next.
    fn open(&mut self, kind: Header) -> Result<Option<Opened>, Error> {
        while let Some(line) = self.take_if(|_, line| line.text.starts_with('@')) {
            let (more, comment) = line.tags()?;
            let (tags, last_line) = self.tags.get_or_insert((Vec::new(), line));
            tags.extend(more);
            *last_line = line;
            self.comments.extend(comment);
        }
        let Some(line) = self.peek() else { return Ok(None) };
        let name = self.dialect.header(kind, line.text);
        let Some(name) = name.filter(|_| kind != Header::Background || self.tags.is_none()) else {
            return Ok(None);
        };
        self.take();
        let mut lines = Vec::new();
        while let Some(line) = self.take_if(|dialect, line| is_description(dialect, kind, line)) {
            lines.push(line.rest(0));
        }
        self.descriptions.extend((!lines.is_empty()).then_some(Description { under: kind, lines }));
        let tags = self.tags.take().map_or_else(Vec::new, |(tags, _)| tags);
        Ok(Some(Opened { name: name.trim().to_owned(), header: line.rest(0), tags }))
    }

    fn steps(&mut self) -> Result<Vec<Step>, Error> {
        let mut steps = Vec::new();
        while let Some(line) = self.peek()
            && let Some((keyword, kind)) = self.dialect.step(line.text)
        {
            self.take();
            // A step may have a table and a doc string, in either order.
            let (mut table, doc_string) = (self.table()?, self.doc_string()?);
            if table.is_empty() {
                table = self.table()?;
            }
            steps.push(Step { keyword, kind, text: line.rest(keyword.len()), table, doc_string });
        }
        Ok(steps)
    }

    fn table(&mut self) -> Result<Vec<Row>, Error> {
        let mut rows: Vec<Row> = Vec::new();
        while let Some(line) = self.take_if(|_, line| line.text.starts_with('|')) {
            let row = line.row();
            if rows.first().is_some_and(|first| first.cells.len() != row.cells.len()) {
                let help = "close each cell with `|`, and write a `|` inside one as `\\|`";
                return Err(line.error("this row has more or fewer cells than the first", help));
            }
            rows.push(row);
        }
        Ok(rows)
    }

    fn doc_string(&mut self) -> Result<Option<DocString>, Error> {
        let Some((opener, fence)) = self.peek().and_then(|line| Some((line, line.fence()?))) else {
            return Ok(None);
        };
        self.take();
        let (mut content, start) = (Vec::new(), opener.start + opener.raw.len());
        let indent = opener.indent();
        while let Some(line) = self.take() {
            if line.text.starts_with(fence) {
                let media_type =
                    Some(opener.rest(fence.len()).text).filter(|name| !name.is_empty());
                return Ok(Some(DocString {
                    media_type,
                    content: content.join("\n"),
                    span: start..line.start,
                }));
            }
            content.push(line.content(fence, indent));
        }
        Err(opener.error("this doc string is never closed", "end it with the same three signs"))
    }

    /// Fails on whatever the grammar has left unread.
    fn finish(&mut self, has_feature: bool) -> Result<(), Error> {
        let place_tags = "put tags above a feature, a rule, a scenario or examples";
        Err(match (self.peek(), &self.tags) {
            (None, None) => return Ok(()),
            (None, Some((_, line))) => line.error("nothing follows these tags", place_tags),
            (Some(line), _) if line.text.contains('\u{a0}') => line.error(
                "this line is not understood, and it holds a no-break space",
                "type an ordinary space in its place",
            ),
            (Some(line), _) if !has_feature => line.error(
                "the file does not start with a feature",
                "start with `Feature:`, or name another language in a first line `# language: fr`",
            ),
            (Some(line), Some(_)) => line.error("this line cannot have tags", place_tags),
            (Some(line), None) => line.error(
                "this line is no step, or it stands in the wrong place",
                "check the keyword's spelling, its capital and its colon, or make it a `#` comment",
            ),
        })
    }

    /// The next line that is neither blank nor a comment.
    fn peek(&mut self) -> Option<Line<'a>> {
        loop {
            let line = *self.lines.first()?;
            if line.text.starts_with('#') {
                self.comments.push(line.rest(0));
            } else if !line.text.is_empty() {
                return Some(line);
            }
            self.take();
        }
    }

    fn take(&mut self) -> Option<Line<'a>> {
        self.lines.split_off_first().copied()
    }

    fn take_if(&mut self, wanted: impl FnOnce(&Dialect, Line) -> bool) -> Option<Line<'a>> {
        self.peek().filter(|&line| wanted(&self.dialect, line))?;
        self.take()
    }
}

/// Under a header, every line is prose unless the grammar has a use for it there.
fn is_description(dialect: &Dialect, under: Header, line: Line) -> bool {
    let is = |kind| dialect.header(kind, line.text).is_some();
    let is_step = || dialect.step(line.text).is_some();
    let has_use = match under {
        Header::Feature | Header::Rule => is(Header::Background),
        Header::Background => is_step(),
        Header::Scenario => is_step() || is(Header::Examples),
        Header::Examples => line.text.starts_with('|') || is(Header::Examples),
    };
    !(has_use || line.text.starts_with('@') || is(Header::Scenario) || is(Header::Rule))
}
