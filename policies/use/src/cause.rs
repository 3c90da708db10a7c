//! Tells a mistake in the plugin's code from an exception that only this run brings about.

use a0kit_sdk::A0;
use a0kit_sdk::live::tracer::Exception;
use syntax::mentions;

use crate::input::Input;
use crate::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A mistake, which users meet too.
    Code,
    /// Perhaps a mistake. This says what else it may be.
    Unsure(&'static str),
    /// This run lacks something that a user would have, such as "a key".
    Lack(&'static str),
    /// The plugin raises it itself, to refuse something.
    Purpose,
    /// It follows from the arguments that a0kit made up or left out.
    Input,
}

/// A0 and Flask steer their work with these.
const SIGNALS: &[&str] = &["HTTPException", "InterventionException", "RepairableException"];

/// The bases that HTTP clients, `socket` and `subprocess` give their errors.
const NETWORK_ERRORS: &[&str] = &[
    "APIError",
    "CalledProcessError",
    "ClientError",
    "ConnectionError",
    "HTTPError",
    "NetworkError",
    "RequestException",
    "SSLError",
    "TimeoutError",
    "TimeoutExpired",
    "URLError",
    "gaierror",
];

/// Words for what a user has to provide.
const SECRETS: &[&str] = &[
    "apikey",
    "auth",
    "authentication",
    "authenticationerror",
    "configure",
    "configured",
    "credential",
    "credentials",
    "endpoint",
    "environ",
    "getenv",
    "host",
    "key",
    "login",
    "password",
    "secret",
    "token",
    "url",
    "username",
];

/// How Python and A0 word a mistake whose class says too little.
const MISTAKES: &[&str] = &[
    "'await' expression",
    "be awaited",
    "cannot be called from a running event loop",
    "changed size during iteration",
    "event loop is already running",
    "no running event loop",
    "returned awaitable",
];

/// The names of A0's packages, now and in the past.
const A0_PACKAGES: &[&str] = &["api", "extensions", "helpers", "plugins", "python", "tools", "usr"];

const MODEL_CALLS: &[&str] = &["_utility_model(", "_chat_model(", "unified_call("];

const MADE_UP: Cause = Cause::Unsure("it may follow from the example's made-up values");
const NOT_SET_UP: Cause = Cause::Unsure("it may happen only until the plugin is set up");
const UNEXPECTED: Cause = Cause::Unsure("it may follow from something that this run lacks");
const REAL_MODEL: Cause = Cause::Lack("a real model");

/// What is known of the run in which the plugin raised.
pub struct Judge<'a> {
    pub source: &'a Source,
    pub a0: A0<'a>,
    /// Whether the install hook had no network.
    pub was_offline: bool,
}

/// An exception with the line of the plugin that led to it.
struct Raised<'a> {
    exception: &'a Exception,
    message: &'a str,
    line: &'a str,
    input: Input<'a>,
}

impl Judge<'_> {
    pub fn cause(&self, exception: &Exception, input: Input) -> Cause {
        let frame = exception.frame_in(&self.source.name);
        let line = frame.map_or("", |frame| self.source.line(frame));
        let raised = Raised { exception, message: &exception.message, line, input };
        let is_any = |classes: &[&str]| classes.iter().any(|class| exception.is(class));
        let class = exception.classes.first().map_or("", String::as_str);

        if is_any(SIGNALS) {
            Cause::Purpose
        } else if mentions(line, "raise") && mentions(line, class) {
            let package = exception.is("ImportError").then_some(Cause::Lack("a package"));
            package.or_else(|| lack(&exception.to_string())).unwrap_or(Cause::Purpose)
        } else if exception.is("UnboundLocalError") && !line.contains("+=") {
            self.unless_data_explains(&raised)
        } else if is_any(&["NameError", "RecursionError", "SyntaxError"])
            || MISTAKES.iter().any(|it| raised.message.contains(it))
        {
            Cause::Code
        } else if exception.is("ImportError") {
            self.of_import(raised.message)
        } else if is_any(&["AttributeError", "TypeError"]) {
            self.of_wrong_type(&raised)
        } else if exception.is("KeyError") {
            self.of_missing_key(&raised)
        } else if is_any(NETWORK_ERRORS) {
            Cause::Lack("a network")
        } else if let Some(cause) = lack(&exception.to_string()) {
            cause
        } else if exception.is("FileNotFoundError") {
            self.of_missing_file(&raised)
        } else {
            self.of_other(&raised)
        }
    }

    fn of_import(&self, message: &str) -> Cause {
        let Some(module) = message.strip_prefix("No module named ").map(quoted) else {
            let is_ours = message.contains("(/a0/") || message.contains("(unknown location)");
            let is_mistake = is_ours || message.contains("relative import");
            return if is_mistake { Cause::Code } else { UNEXPECTED };
        };
        let root = module.split('.').next().unwrap_or_default();
        let words = |name: &str| name.replace('-', "_").trim_matches('_').to_lowercase();
        let plugin = module.strip_prefix("usr.plugins.").and_then(|it| it.split('.').next());
        let installers = self.source.files().filter(|(path, text)| {
            path.contains("requirements") || (mentions(text, "install") && text.contains("pip"))
        });
        let installers: Vec<_> = installers.map(|(path, _)| path).collect();

        if plugin.is_some_and(|it| words(it) != words(&self.source.name)) {
            Cause::Unsure("that plugin may be one that users have installed")
        } else if A0_PACKAGES.contains(&root) || root == self.source.name {
            Cause::Code
        } else if self.a0.lookup("import", root).iter().any(|fact| fact.on_target) {
            // A0 asks for it, so the image is at fault.
            Cause::Lack("a package")
        } else if installers.is_empty() {
            Cause::Code
        } else if installers == ["hooks.py"] && !self.was_offline {
            Cause::Unsure("the install hook may have failed to download it")
        } else {
            Cause::Lack("a package")
        }
    }

    fn of_wrong_type(&self, raised: &Raised) -> Cause {
        let Raised { message, line, input, .. } = *raised;
        let says = |phrases: &[&str]| phrases.iter().any(|it| message.contains(it));
        let is_of_arguments = says(&[" required ", "unexpected keyword argument"]);
        let passes_them_on = line.contains("**") || says(&["execute()"]);
        let takes_text_for_more = says(&["'str'", "string indices", " str"])
            && (raised.exception.is("TypeError")
                || says(&["'append'", "'get'", "'items'", "'keys'", "'values'"]));

        if mentions(message, "NoneType") || mentions(message, "None") {
            lack_in(line).unwrap_or_else(|| self.unless_data_explains(raised))
        } else if raised.exception.entry_point.contains("extensions/") && says(&["execute()"]) {
            Cause::Code
        // A0 1.7 takes no call without arguments, so a0kit adds the argument `a0kit` there.
        } else if says(&["argument 'a0kit'"])
            || (input.is_partial() && is_of_arguments && passes_them_on)
            || (input.is_partial() && line.contains("getattr("))
            || (input.has_placeholder() && takes_text_for_more)
        {
            Cause::Input
        } else if says(&["'dict'", "slice"]) && self.asks_model(raised) {
            REAL_MODEL
        } else {
            Cause::Code
        }
    }

    fn of_missing_key(&self, raised: &Raised) -> Cause {
        let (key, frames) = (quoted(raised.message), &raised.exception.frames);
        let subscripts = [format!("[\"{key}\"]"), format!("['{key}']")];
        let owner = subscripts.iter().find_map(|it| Some(raised.line.split_once(it)?.0));
        let owner = owner.and_then(|before| before.rsplit([' ', '{', ',']).next());
        let is_named = |names: &[&str]| names.iter().any(|it| owner.unwrap_or("").contains(it));
        let requested = ["get(\"config", "get(\"settings", "get('config", "get('settings"];

        if frames.last().is_some_and(|frame| frame.path == "<frozen os>") {
            Cause::Lack("a key")
        } else if is_named(&["args"]) && matches!(raised.input, Input::Call(it) if it.is_whole) {
            Cause::Code
        } else if let Some(cause) = lack_in(key) {
            cause
        } else if owner.is_none() {
            self.of_other(raised)
        } else if is_named(&["conf", "cfg", "settings"]) && !self.source.says(frames, &requested) {
            let can_be_set = mentions(self.source.text("webui/config.html"), key);
            if can_be_set { NOT_SET_UP } else { Cause::Code }
        } else {
            self.unless_data_explains(raised)
        }
    }

    fn of_missing_file(&self, raised: &Raised) -> Cause {
        let (path, frames) = (quoted(raised.message), &raised.exception.frames);
        let name = path.rsplit('/').next().unwrap_or_default();
        let is_spelt_out = self.source.says(frames, &[&format!("{name}\""), &format!("{name}'")]);
        let is_prompt = raised.message.contains("provided directories");
        let is_own = path.starts_with(&self.source.frame("", 0).path) && !name.starts_with('.');

        if frames.last().is_some_and(|frame| frame.path.ends_with("/subprocess.py")) {
            Cause::Lack("a program")
        } else if is_spelt_out && (is_prompt || (is_own && !self.needs_setting_up())) {
            Cause::Code
        } else {
            self.of_other(raised)
        }
    }

    /// For an exception that is often not the code's fault.
    fn of_other(&self, raised: &Raised) -> Cause {
        match self.unless_data_explains(raised) {
            Cause::Code => UNEXPECTED,
            MADE_UP => Cause::Input,
            cause => cause,
        }
    }

    /// For a mistake that shows only when some value is missing.
    fn unless_data_explains(&self, raised: &Raised) -> Cause {
        if raised.input.is_partial() {
            Cause::Input
        } else if self.asks_model(raised) {
            REAL_MODEL
        } else if raised.input.has_made_up_name() {
            MADE_UP
        } else if self.needs_setting_up() {
            NOT_SET_UP
        } else if raised.exception.entry_point.contains("_stream/") {
            Cause::Unsure("it may happen only while the model's reply is not yet whole")
        } else {
            Cause::Code
        }
    }

    fn asks_model(&self, raised: &Raised) -> bool {
        self.source.says(&raised.exception.frames, MODEL_CALLS)
    }

    /// Whether a user has to enter a key, run a script or restart A0 before the plugin works.
    fn needs_setting_up(&self) -> bool {
        let mut settings = self.source.text("default_config.yaml").lines();
        let signs = ["environ", "getenv", "get_api_key", "secrets", "pip", "npm"];
        settings.any(|line| lack_in(line.split(':').next().unwrap_or_default()).is_some())
            || self.source.python().any(|(path, text)| {
                path == "execute.py"
                    || path.contains("startup_migration/")
                    || signs.iter().any(|sign| mentions(text, sign))
            })
    }
}

/// What is missing, if an error's text says so.
pub fn lack(error: &str) -> Option<Cause> {
    let lower = error.to_lowercase();
    let is_network = ["connect", "network", "timed out"].iter().any(|it| lower.contains(it))
        || offline::NO_NETWORK.iter().any(|it| error.contains(it));
    let is_package = lower.contains("install");
    (is_network.then_some(Cause::Lack("a network")))
        .or_else(|| is_package.then_some(Cause::Lack("a package")))
        .or_else(|| lack_in(error))
}

fn lack_in(text: &str) -> Option<Cause> {
    let lower = text.to_lowercase();
    let mut words = lower.split(|it: char| !it.is_alphanumeric());
    words.any(|word| SECRETS.contains(&word)).then_some(Cause::Lack("a key"))
}

/// What stands between the first two single quotes.
fn quoted(message: &str) -> &str {
    message.split('\'').nth(1).unwrap_or(message)
}
