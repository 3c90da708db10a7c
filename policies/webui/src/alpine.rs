//! How Alpine reads an attribute, and what it makes a browser compile.

/// Alpine's own directives whose value is code.
const EVALUATED: [&str; 13] = [
    "bind",
    "data",
    "effect",
    "for",
    "html",
    "id",
    "if",
    "init",
    "model",
    "modelable",
    "on",
    "show",
    "text",
];

/// The variable that gets an expression's value.
pub(crate) const RESULT: &str = "__result";

#[derive(Clone, Copy)]
pub(crate) struct Directive<'a> {
    /// `on` for `@click.stop`.
    pub name: &'a str,
    /// `click` for `@click.stop`.
    pub argument: &'a str,
}

impl<'a> Directive<'a> {
    /// None unless the attribute holds code. `added` are the directives that A0 adds to Alpine's.
    pub fn of(attribute: &'a str, added: &[String]) -> Option<Self> {
        let attribute = attribute.split('.').next()?;
        let (name, argument) = match attribute.split_at_checked(1)? {
            ("@", event) => ("on", event),
            (":", property) => ("bind", property),
            _ => {
                let name = attribute.strip_prefix("x-")?;
                name.split_once(':').unwrap_or((name, ""))
            }
        };
        let is_code = EVALUATED.contains(&name) || added.iter().any(|it| it == name);
        is_code.then_some(Self { name, argument })
    }

    /// What Alpine puts before and after an expression to compile it.
    pub fn wrapping(self, expression: &str) -> (String, String) {
        let expression = expression.trim();
        let first_line = expression.lines().next().unwrap_or_default();
        let is_if = first_line.starts_with("if")
            && first_line.split_once('(').is_some_and(|(_, rest)| rest.contains(')'));
        let is_declaration = ["let", "const"].iter().any(|word| {
            expression.strip_prefix(word).is_some_and(|rest| rest.starts_with(char::is_whitespace))
        });
        // A model may also be an object with `get` and `set`, or a call that gives one.
        let is_written =
            self.name == "model" && !expression.starts_with('{') && !expression.ends_with(')');
        let (open, close) = match () {
            _ if is_if || is_declaration => ("(async()=>{ ", " })()".to_owned()),
            _ if is_written => ("", format!(" = {RESULT}")),
            _ => ("", String::new()),
        };
        (format!("(async function ({RESULT}) {{ {{ {RESULT} = {open}"), format!("{close} }};\n}})"))
    }
}

/// Splits the value of `x-for` into what names the item and what gives the list.
pub(crate) fn split_loop(value: &str) -> Option<(&str, &str)> {
    value.match_indices(char::is_whitespace).find_map(|(at, space)| {
        let rest = &value[at + space.len()..];
        let list = rest.strip_prefix("in").or_else(|| rest.strip_prefix("of"))?;
        list.starts_with(char::is_whitespace).then(|| (&value[..at], list))
    })
}

/// The variables that the value of `x-for` declares.
pub(crate) fn loop_names(value: &str) -> impl Iterator<Item = &str> {
    let item = split_loop(value).map_or("", |(item, _)| item);
    item.split(|c: char| !c.is_alphanumeric() && !"_$".contains(c)).filter(|it| !it.is_empty())
}
