//! `webui/plain-http`

use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};
use javascript::ast::{BinaryOperator, Expression};
use javascript::{AstKind, GetSpan, Part};

use crate::code::{Code, Role, argument};
use crate::site::Site;

pub const RULE: Rule = Rule {
    id: "webui/plain-http",
    summary: "A page loads a frame or data over plain HTTP",
    explanation: "\
Many users reach A0 over HTTPS, through its tunnel or a proxy. There a browser blocks every \
`http://` frame or request and every `ws://` socket, and no port but A0's own is forwarded. Serve \
the content from A0's own origin, as a file under `webui/` or through an API handler.

The rule reports a frame with an `http://` address, and an `http://` or `ws://` URL that is built \
from the page's own host name. A link or a new window is not blocked, and code that looks at \
`location.protocol` first is taken to handle both cases.",
    levels: Levels::all(Level::Warn),
    bad: &[(
        "webui/main.html",
        "<iframe x-data :src=\"`http://${location.hostname}:7070/`\"></iframe>\n",
    )],
    good: &[("webui/main.html", "<iframe src=\"/api/plugins/demo/view\"></iframe>\n")],
    check,
    ..Rule::STATIC
};

const SCHEMES: [&str; 2] = ["http://", "ws://"];
const HELP: &str = "serve it from A0's own origin, such as `/api/plugins/<name>/<handler>`";
const FRAME: &str =
    "this frame uses plain HTTP, so it may stay empty for a user who is not on A0's own machine";
const OWN_HOST: &str =
    "this URL is not encrypted, so a browser blocks it if the user reaches A0 over HTTPS";

fn check(repo: &Repo) -> Outcome {
    let site = Site::load(repo)?;
    for file in site
        .files
        .iter()
        .filter(|it| SCHEMES.iter().any(|scheme| it.document.text.contains(scheme)))
    {
        let frames = file.document.tags.iter().filter(|tag| tag.name == "iframe");
        for source in
            frames.filter_map(|tag| tag.get("src")).filter(|it| it.value.starts_with("http://"))
        {
            file.report(repo, &source.span, Finding::new(FRAME).help(HELP));
        }
        file.document.visit(&mut |code| {
            let Ok(code) = code else { return };
            for (node, message) in faults(code) {
                file.report(repo, &code.span(&node), Finding::new(message).help(HELP));
            }
        });
    }
    Ok(())
}

fn faults<'a>(code: &Code<'a>) -> Vec<(AstKind<'a>, &'static str)> {
    let script = &code.script;
    if let (Role::Directive(tag, directive), Some(value)) = (code.role, code.expression()) {
        match (tag.name.as_str(), directive.argument) {
            ("iframe", "src") if script.text(value).starts_with("http://") => {
                return vec![(AstKind::from_expression(value), FRAME)];
            }
            ("a", "href") => return Vec::new(),
            _ => {}
        }
    }
    let is_fault = |node: &AstKind<'a>| {
        let parts = match node {
            AstKind::TemplateLiteral(it) => {
                let texts = it.quasis.iter().map(|text| text.value.raw.as_str());
                texts.zip(&it.expressions).collect()
            }
            AstKind::BinaryExpression(it) if it.operator == BinaryOperator::Addition => {
                match script.parts(&it.left).last() {
                    Some(Part::Text(text)) => vec![(*text, &it.right)],
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        };
        let is_plain = |text: &str| {
            SCHEMES.iter().any(|scheme| text.ends_with(scheme)) && !text.contains("href=")
        };
        parts.iter().any(|(text, next)| is_plain(text) && is_own_host(code, next))
            && !looks_at_protocol(code, *node)
            && !is_only_opened(code, *node)
    };
    script.tree.nodes().filter(is_fault).map(|node| (node, OWN_HOST)).collect()
}

fn is_own_host<'a>(code: &Code<'a>, expression: &'a Expression<'a>) -> bool {
    let value = code.script.value(expression);
    let declared = value.get_identifier_reference().and_then(|name| code.script.binding(name));
    match declared.map(|binding| binding.declaration) {
        // `const { hostname } = location`
        Some(declarator @ AstKind::VariableDeclarator(_)) => {
            code.script.source(&declarator).ends_with("location")
        }
        _ => code.script.source(value).contains("location.host"),
    }
}

fn looks_at_protocol<'a>(code: &Code<'a>, node: AstKind<'a>) -> bool {
    let mut around = code.script.tree.ancestors(node);
    let function = around.find(|it| it.is_function_like() || matches!(it, AstKind::Program(_)));
    function.is_some_and(|it| {
        ["protocol", "isSecureContext"].iter().any(|word| code.script.source(&it).contains(word))
    })
}

/// Whether the URL that starts with `node` goes to `window.open`.
fn is_only_opened<'a>(code: &Code<'a>, node: AstKind<'a>) -> bool {
    let opens =
        code.script.calls().filter(|call| code.shared_callee(call).as_deref() == Some("open"));
    let mut urls = opens.filter_map(|call| argument(call, 0)).map(|url| code.script.value(url));
    urls.any(|url| url.span().contains_inclusive(node.span()))
}
