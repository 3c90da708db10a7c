use super::*;

const RULE: &str = "security/open-handler";

/// A class whose methods give these values. The first one is defined on line 2.
fn class(head: &str, methods: &[(&str, &str)]) -> String {
    let method = |(name, value): &(&str, &str)| format!("  def {name}(cls): return {value}\n");
    format!("class {head}:\n{}", methods.iter().map(method).collect::<String>())
}

fn handler(methods: &[(&str, &str)], body: &str) -> Fixture {
    let code = class("Ping(ApiHandler)", methods)
        + &format!("  async def process(self, input, request): {body}\n")
        + "def admit(request): return request.args['key'] == settings.api_key";
    plugin(&[("api/ping.py", &code)])
}

const NO_LOGIN: (&str, &str) = ("requires_auth", "False");
const NO_CSRF: (&str, &str) = ("requires_csrf", "False");

#[test]
fn a_handler_without_any_guard_is_one_finding() {
    for methods in [
        &[NO_LOGIN][..],
        &[NO_CSRF],
        &[NO_LOGIN, NO_CSRF, ("requires_api_key", "False")],
        &[NO_LOGIN, ("get_methods", "['GET']")],
        &[NO_CSRF, ("get_methods", "['GET', 'POST']")],
    ] {
        let body = "return send(get_token()) if token is not None else {}";
        assert_eq!(handler(methods, body).places(RULE), ["api/ping.py:2"], "{methods:?}");
    }
}

#[test]
fn any_other_guard_will_do() {
    for methods in [
        &[][..],
        &[NO_LOGIN, ("requires_api_key", "True")],
        &[NO_CSRF, ("requires_loopback", "not DEBUG")],
        &[NO_LOGIN, ("requires_csrf", "True")],
        &[NO_CSRF, ("get_methods", "['GET']")],
        &[("requires_auth", "not DEBUG")],
    ] {
        assert!(handler(methods, "return {}").passes(RULE), "{methods:?}");
    }
    for body in [
        "assert request.headers.get('X-Token') == expected",
        "assert hmac.compare_digest(a, b)",
        "assert admit(request)",
        "validate(input['signature'])",
    ] {
        assert!(handler(&[NO_LOGIN], body).passes(RULE), "{body}");
    }
}

#[test]
fn a_base_class_is_blamed_once_for_its_handlers() {
    let child = "from usr.plugins.demo.helpers.base import Public\n".to_owned()
        + &class("Child(Public)", &[("process", "{}")]);
    let base = class("Public(ApiHandler)", &[NO_LOGIN]);
    let files = [("helpers/base.py", &*base), ("api/a.py", &child), ("api/b.py", &child)];
    assert_eq!(plugin(&files).places(RULE), ["helpers/base.py:2"]);
}
