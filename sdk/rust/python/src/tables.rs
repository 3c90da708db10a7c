//! Shortens long tables of constants, whose syntax tree would take a hundred times their size.

use std::borrow::Cow;
use std::iter;
use std::mem::{Discriminant, discriminant};

use ruff_python_ast::Expr;

/// A shorter file is parsed whole.
const LARGE_FILE: usize = 512 << 10;

/// So much of a table is parsed at a time.
const PIECE: usize = 32 << 10;

enum Token {
    Open([char; 2]),
    Close,
    Comma,
    /// A constant, a comment, or what stands between constants.
    Data,
    Code,
}

/// An open bracket.
struct Table {
    brackets: [char; 2],
    /// Where the items begin that have not been parsed yet.
    start: usize,
    /// What its first piece is, such as a dict or a set. That piece stays, for the rules to see.
    kind: Option<Discriminant<Expr>>,
}

/// The text with spaces in place of the middle of each long table, so that all offsets stay. Only
/// what is valid Python and names nothing is taken out.
pub(crate) fn shorten(text: &str) -> Cow<'_, str> {
    if text.len() < LARGE_FILE {
        return text.into();
    }
    let (mut short, mut tables, mut code_end) = (text.to_owned(), Vec::new(), 0);
    for (token, end) in tokens(text) {
        match (token, tables.last_mut()) {
            (Token::Open(brackets), _) => tables.push(Table { brackets, start: end, kind: None }),
            (Token::Close, _) => drop(tables.pop()),
            (Token::Code, _) => code_end = end,
            (Token::Comma, Some(table)) if code_end > table.start => table.start = end,
            (Token::Comma, Some(table)) if end - table.start >= PIECE => table.cut(&mut short, end),
            _ => {}
        }
    }
    short.into()
}

impl Table {
    fn cut(&mut self, text: &mut String, end: usize) {
        let (piece, [open, close]) = (self.start..end, self.brackets);
        self.start = end;
        let alone = format!("{open}{}{close}", &text[piece.clone()]);
        let Ok(parsed) = ruff_python_parser::parse_expression(&alone) else { return };
        let kind = discriminant(parsed.expr());
        match self.kind {
            None => self.kind = Some(kind),
            Some(first) if first == kind => {
                text.replace_range(piece.clone(), &" ".repeat(piece.len()));
            }
            Some(_) => {}
        }
    }
}

/// Each with the offset of its end.
fn tokens(text: &str) -> impl Iterator<Item = (Token, usize)> {
    let mut rest = text;
    iter::from_fn(move || {
        let is_word = |it: char| it == '_' || it.is_alphanumeric();
        let (token, length) = match rest.chars().next()? {
            '(' => (Token::Open(['(', ')']), 1),
            '[' => (Token::Open(['[', ']']), 1),
            '{' => (Token::Open(['{', '}']), 1),
            ')' | ']' | '}' => (Token::Close, 1),
            ',' => (Token::Comma, 1),
            ' ' | '\t' | '\n' | ':' | '.' | '-' | '+' => (Token::Data, 1),
            '#' => (Token::Data, rest.find('\n').unwrap_or(rest.len())),
            '"' | '\'' => (Token::Data, string_length(rest.as_bytes())),
            first if is_word(first) => {
                let (word, after) = rest.split_at(rest.find(|it| !is_word(it))?);
                let is_data = match word {
                    "b" | "r" | "u" | "br" | "rb" => after.starts_with(['"', '\'']),
                    _ => first.is_ascii_digit() || matches!(word, "True" | "False" | "None"),
                };
                (if is_data { Token::Data } else { Token::Code }, word.len())
            }
            other => (Token::Code, other.len_utf8()),
        };
        rest = &rest[length..];
        Some((token, text.len() - rest.len()))
    })
}

/// With its quotes. One that is not closed takes up the rest.
fn string_length(text: &[u8]) -> usize {
    let quote = &text[..if text.starts_with(&[text[0]; 3]) { 3 } else { 1 }];
    let mut at = quote.len();
    while let Some(&byte) = text.get(at) {
        if byte == quote[0] && text[at..].starts_with(quote) {
            return at + quote.len();
        }
        at += if byte == b'\\' { 2 } else { 1 };
    }
    text.len()
}
