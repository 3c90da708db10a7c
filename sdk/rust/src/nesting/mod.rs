//! A guard to run before a recursive parser, because a guest's stack is small.
//!
//! It estimates the depth of the syntax tree from the tokens alone: from open brackets, from
//! indentation, and from the operators that chain up in one expression.

use crate::Finding;

/// An operator costs one.
const LIMIT: usize = 1200;
/// This lets through the 200 brackets that Python itself allows.
const LEVEL_COST: usize = 5;

/// Words that wrap or continue an expression or a statement, as an operator does.
#[rustfmt::skip]
fn is_chaining(word: &[u8]) -> bool {
    matches!(word, b"and" | b"as" | b"async" | b"await" | b"delete" | b"do" | b"else" | b"extends"
        | b"for" | b"if" | b"in" | b"instanceof" | b"keyof" | b"lambda" | b"new" | b"not" | b"or"
        | b"return" | b"typeof" | b"void" | b"while" | b"with" | b"yield")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    /// TypeScript too.
    JavaScript,
}

/// The finding for a file that is nested too deeply to be parsed safely.
pub fn guard(path: &str, text: &str, language: Language) -> Option<Finding> {
    let offset = Scanner::new(text, language).first_too_deep()?;
    let offset = text.floor_char_boundary(offset);
    let finding = Finding::new(format!("`{path}` is nested too deeply to be parsed"));
    Some(finding.span(path, offset..offset).help("break the expression or the block into parts"))
}

/// A string that is being read.
#[derive(Clone, Copy)]
struct Quote<'a> {
    closer: &'a [u8],
    /// What starts code inside it: `${` in a template, `{` in an f-string.
    hole: Option<&'static [u8]>,
}

/// What has been read at one level of brackets.
#[derive(Default)]
struct Expression {
    /// The operators since it began. What comes next may hang under all of them.
    chain: usize,
    /// The same on top of its tallest operand, which may hang under all that follow it.
    height: usize,
    /// The height of the tallest one before it.
    tallest: usize,
    /// Whether a comma goes on with it, as among a lambda's parameters or after `yield`.
    spans_commas: bool,
    /// Each `<` that may have opened a list of types. A comma does not close it.
    angles: usize,
}

impl Expression {
    fn grow(&mut self) {
        self.chain += 1;
        self.height += 1;
    }

    fn end(&mut self) {
        *self = Self { tallest: self.tallest.max(self.height), ..Self::default() };
    }

    fn end_at_comma(&mut self) {
        let angles = self.angles;
        self.end();
        (self.angles, self.chain, self.height) = (angles, angles * LEVEL_COST, angles * LEVEL_COST);
    }
}

/// An open bracket.
struct Level<'a> {
    interrupted: Expression,
    /// Whether a statement must follow it, as after `if (…)`.
    is_head: bool,
    /// The string that goes on after it.
    quote: Option<Quote<'a>>,
}

struct Scanner<'a> {
    text: &'a [u8],
    python: bool,
    at: usize,
    levels: Vec<Level<'a>>,
    /// The cost of all `levels`.
    outer: usize,
    expression: Expression,
    last_word: &'a [u8],
    indents: Vec<usize>,
    /// Whether the last token needs an operand after it.
    wants_operand: bool,
    /// Whether the statement ends here unless an operator or `else` follows.
    may_end: bool,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str, language: Language) -> Self {
        Self {
            text: text.as_bytes(),
            python: language == Language::Python,
            at: 0,
            levels: Vec::new(),
            outer: 0,
            expression: Expression::default(),
            last_word: &[],
            indents: Vec::new(),
            wants_operand: true,
            may_end: false,
        }
    }

    fn first_too_deep(mut self) -> Option<usize> {
        while let Some(&byte) = self.text.get(self.at) {
            let start = self.at;
            self.token(byte);
            if self.outer + self.expression.height + self.indents.len() * LEVEL_COST > LIMIT {
                return Some(start);
            }
        }
        None
    }

    fn rest(&self) -> &'a [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn skip_while(&mut self, skips: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().position(|&byte| !skips(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn token(&mut self, byte: u8) {
        let rest = self.rest();
        match byte {
            b'\n' => self.line_break(),
            b'\\' => self.at += 2,
            _ if byte.is_ascii_whitespace() => self.at += 1,
            _ if rest.starts_with(if self.python { b"#" } else { b"//" }) => {
                self.skip_while(|byte| byte != b'\n');
            }
            b'/' if !self.python && rest.starts_with(b"/*") => {
                self.at += 4 + rest[2..].windows(2).position(|w| w == b"*/").unwrap_or(rest.len());
            }
            b'/' if !self.python && self.wants_operand => self.regular_expression(),
            b'"' | b'\'' | b'`' => self.open_string(false),
            _ if is_word(byte) => self.word(),
            _ => self.punctuation(byte),
        }
    }

    fn line_break(&mut self) {
        self.at += 1;
        self.may_end |= !self.wants_operand;
        let indent = self.skip_while(|byte| byte == b' ' || byte == b'\t').len();
        if self.python && self.levels.is_empty() && !matches!(self.rest(), [b'\n' | b'#', ..]) {
            self.expression.end();
            self.indents.truncate(self.indents.partition_point(|&outer| outer < indent));
            self.indents.push(indent);
        }
    }

    fn word(&mut self) {
        let word = self.skip_while(is_word);
        if self.python && word.len() <= 2 && matches!(self.rest(), [b'"' | b'\'', ..]) {
            let is_prefix = word.iter().all(|letter| b"rRfFtT".contains(letter));
            return self.open_string(is_prefix && !word.eq_ignore_ascii_case(b"r"));
        }
        let chains = is_chaining(word);
        if self.may_end && word != b"else" && !(self.python && chains) {
            self.expression.end();
        }
        if chains {
            self.expression.grow();
        }
        self.expression.spans_commas |= self.python && matches!(word, b"lambda" | b"yield");
        self.last_word = word;
        (self.wants_operand, self.may_end) = (chains, false);
    }

    fn punctuation(&mut self, byte: u8) {
        self.at += 1;
        (self.wants_operand, self.may_end) = (true, byte == b';');
        match byte {
            b'(' | b'[' | b'{' => self.open_level(None),
            b')' | b']' | b'}' => self.close_level(byte),
            b',' if !self.expression.spans_commas => self.expression.end_at_comma(),
            b',' | b';' => {}
            _ => self.expression.grow(),
        }
        let follows_name = !self.python && !self.last_word.is_empty();
        match (byte, self.rest()) {
            (b'<', [b'<' | b'=', ..]) => {}
            (b'<', _) if follows_name => self.expression.angles += 1,
            (b'>', _) => self.expression.angles = self.expression.angles.saturating_sub(1),
            _ => {}
        }
        self.expression.spans_commas &= byte != b':';
        self.last_word = &[];
    }

    fn open_level(&mut self, quote: Option<Quote<'a>>) {
        let is_head = !self.python && matches!(self.last_word, b"for" | b"if" | b"while" | b"with");
        self.outer += self.expression.chain + LEVEL_COST;
        self.levels.push(Level {
            interrupted: std::mem::take(&mut self.expression),
            is_head,
            quote,
        });
        self.wants_operand = true;
    }

    fn close_level(&mut self, bracket: u8) {
        let Some(level) = self.levels.pop() else { return };
        self.outer -= level.interrupted.chain + LEVEL_COST;
        let inner = std::mem::replace(&mut self.expression, level.interrupted);
        self.expression.height = self.expression.height.max(inner.height).max(inner.tallest);
        if level.quote.is_none() {
            self.expression.grow();
        }
        (self.wants_operand, self.may_end) = (level.is_head, bracket == b'}');
        if let Some(quote) = level.quote {
            self.string(quote);
        }
    }

    fn open_string(&mut self, formatted: bool) {
        let rest = self.rest();
        let triple = self.python && (rest.starts_with(b"\"\"\"") || rest.starts_with(b"'''"));
        let closer = &rest[..if triple { 3 } else { 1 }];
        let hole: Option<&[u8]> = match closer {
            b"`" => Some(b"${"),
            _ => formatted.then_some(b"{"),
        };
        self.at += closer.len();
        self.string(Quote { closer, hole });
    }

    /// Reads to the end of the string, or to the next code inside it.
    fn string(&mut self, quote: Quote<'a>) {
        let spans_lines = quote.closer.len() == 3 || quote.closer == b"`";
        (self.wants_operand, self.may_end) = (false, false);
        loop {
            match self.rest() {
                [] => return,
                [b'\n', ..] if !spans_lines => return,
                [b'\\', ..] | [b'{', b'{', ..] => self.at += 2,
                rest if rest.starts_with(quote.closer) => return self.at += quote.closer.len(),
                rest => match quote.hole.filter(|hole| rest.starts_with(hole)) {
                    Some(hole) => {
                        self.at += hole.len();
                        return self.open_level(Some(quote));
                    }
                    None => self.at += 1,
                },
            }
        }
    }

    fn regular_expression(&mut self) {
        let mut in_class = false;
        self.wants_operand = false;
        loop {
            self.at += 1;
            match self.rest() {
                [] | [b'\n', ..] => return,
                [b'/', ..] if !in_class => return self.at += 1,
                [b'\\', ..] => self.at += 1,
                [bracket @ (b'[' | b']'), ..] => in_class = *bracket == b'[',
                _ => {}
            }
        }
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

#[cfg(test)]
mod tests;
