//! Types and declarations as the details of facts. `docs/a0-facts.md` describes the form.

use std::fmt::{self, Display, Formatter};

use crate::{ANY_CLASS, Declaration, Kind, Parameter, Receiver, Signature, Type};

const FUNCTION_WORDS: [(Receiver, &str); 3] = [
    (Receiver::None, "function"),
    (Receiver::Instance, "method"),
    (Receiver::Class, "classmethod"),
];

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("None"),
            Self::Instance { class, item: Some(item) } if **item != *ANY_CLASS => {
                write!(f, "{class}[{item}]")
            }
            Self::Instance { class, .. } => f.write_str(class),
            Self::Class(class) => write!(f, "type[{class}]"),
            Self::Union(all) if !all.is_empty() => {
                let mut each: Vec<_> = all.iter().map(Self::to_string).collect();
                each.sort_by(|a, b| (a == "None", a).cmp(&(b == "None", b)));
                f.write_str(&each.join("|"))
            }
            _ => f.write_str("?"),
        }
    }
}

impl Type {
    pub fn parse(text: &str) -> Self {
        let one = |text: &str| match text.strip_suffix(']').and_then(|it| it.split_once('[')) {
            Some(("type", class)) => Self::Class(class.into()),
            Some((class, item)) => Self::Instance { class: class.into(), item: Some(item.into()) },
            None if text == "None" => Self::None,
            None if matches!(text, "" | "?") => Self::Unknown,
            None => Self::instance(text),
        };
        Self::union(text.split('|').map(one))
    }
}

/// As in Python, but a default is a bare `=`.
impl Display for Signature {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        let mut before = Kind::Either;
        for Parameter { name, kind, has_default, annotation } in &self.parameters {
            if before == Kind::PositionalOnly && *kind != before {
                parts.push("/".to_owned());
            }
            if before < Kind::MorePositional && *kind == Kind::KeywordOnly {
                parts.push("*".to_owned());
            }
            let stars = match kind {
                Kind::MorePositional => "*",
                Kind::MoreKeywords => "**",
                _ => "",
            };
            let annotation =
                if annotation.is_known() { format!(": {annotation}") } else { String::new() };
            parts.push(format!("{stars}{name}{annotation}{}", if *has_default { "=" } else { "" }));
            before = *kind;
        }
        if before == Kind::PositionalOnly {
            parts.push("/".to_owned());
        }
        write!(f, "({})", parts.join(", "))?;
        if self.returns.is_known() { write!(f, " -> {}", self.returns) } else { Ok(()) }
    }
}

impl Signature {
    fn parse(text: &str) -> Option<Self> {
        let (head, rest) = text.split_once('(')?;
        let (list, returns) = rest.split_once(')')?;
        let word = head.trim_start_matches("async ");
        let mut signature = Self {
            is_async: word != head,
            receiver: FUNCTION_WORDS.iter().find(|(_, it)| *it == word)?.0,
            parameters: Vec::new(),
            returns: Type::parse(returns.trim_start_matches(" -> ")),
        };
        let mut kind = if list.contains('/') { Kind::PositionalOnly } else { Kind::Either };
        for part in list.split_terminator(", ") {
            let bare = part.trim_matches(['*', '/', '=']);
            let (name, annotation) = bare.split_once(": ").unwrap_or((bare, ""));
            let own_kind = match part {
                _ if part.starts_with("**") => Kind::MoreKeywords,
                _ if part.starts_with('*') => Kind::MorePositional,
                _ => kind,
            };
            if part == "/" {
                kind = Kind::Either;
            } else if own_kind == Kind::MorePositional {
                kind = Kind::KeywordOnly;
            }
            signature.parameters.extend((!name.is_empty()).then(|| Parameter {
                name: name.into(),
                kind: own_kind,
                has_default: part.ends_with('='),
                annotation: Type::parse(annotation),
            }));
        }
        Some(signature)
    }
}

impl Display for Declaration {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Module { is_open } => f.write_str(if *is_open { "module *" } else { "module" }),
            Self::Class(bases) => {
                f.write_str("class")?;
                bases.iter().try_for_each(|base| write!(f, " {base}"))
            }
            Self::Function(signature) => {
                let word = FUNCTION_WORDS.iter().find(|(it, _)| *it == signature.receiver);
                let prefix = if signature.is_async { "async " } else { "" };
                write!(f, "{prefix}{}{signature}", word.map_or("", |(_, word)| word))
            }
            Self::Property(ty) => write!(f, "property {ty}"),
            Self::Field(ty) => write!(f, "field {ty}"),
            Self::Value(ty) => write!(f, "value {ty}"),
        }
    }
}

impl Declaration {
    /// Reads the detail of a fact. One that a later version has added is an unknown value.
    pub fn parse(detail: &str) -> Self {
        match detail.split_once(' ').unwrap_or((detail, "")) {
            ("module", sources) => Self::Module { is_open: !sources.is_empty() },
            ("class", bases) => Self::Class(bases.split_terminator(' ').map(Into::into).collect()),
            ("property", ty) => Self::Property(Type::parse(ty)),
            ("field", ty) => Self::Field(Type::parse(ty)),
            ("value", ty) => Self::Value(Type::parse(ty)),
            _ => Signature::parse(detail).map_or(Self::Value(Type::Unknown), Self::Function),
        }
    }
}
