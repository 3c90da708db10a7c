//! Under which name a distribution is imported, when it is not installed and cannot be asked.

use rustc_hash::FxHashSet;

/// No distribution has a longer name, and each run of its words is a guess.
const MAX_WORDS: usize = 16;

/// Distributions, each with some modules.
type Table = &'static [(&'static str, &'static [&'static str])];

/// Well-known distributions whose modules do not follow from their name.
const IRREGULAR: Table = &[
    ("attrs", &["attr", "attrs"]),
    ("beautifulsoup4", &["bs4"]),
    ("biopython", &["Bio"]),
    ("dnspython", &["dns"]),
    ("faiss-cpu", &["faiss"]),
    ("fpdf2", &["fpdf"]),
    ("gitpython", &["git"]),
    ("google-api-python-client", &["googleapiclient", "apiclient", "google", "httplib2"]),
    ("grpcio", &["grpc"]),
    ("mysqlclient", &["MySQLdb"]),
    ("newspaper3k", &["newspaper"]),
    ("newspaper4k", &["newspaper"]),
    ("openai-agents", &["agents"]),
    ("openai-whisper", &["whisper"]),
    ("opencv-contrib-python", &["cv2"]),
    ("opencv-python", &["cv2"]),
    ("opencv-python-headless", &["cv2"]),
    ("pillow", &["PIL"]),
    ("protobuf", &["google"]),
    ("py-cord", &["discord"]),
    ("pycryptodome", &["Crypto"]),
    ("pycryptodomex", &["Cryptodome"]),
    ("pygobject", &["gi"]),
    ("pymongo", &["pymongo", "bson", "gridfs"]),
    ("pymupdf", &["fitz", "pymupdf"]),
    ("pytelegrambotapi", &["telebot"]),
    ("python-dotenv", &["dotenv"]),
    ("python-socketio", &["socketio", "engineio"]),
    ("pywin32", &["win32api", "win32com", "win32con", "win32gui", "pywintypes"]),
    ("pywinpty", &["winpty"]),
    ("scikit-image", &["skimage"]),
    ("scikit-learn", &["sklearn"]),
    ("setuptools", &["setuptools", "pkg_resources"]),
];

/// Modules that code often imports from the distributions that these cannot do without.
const TRANSITIVE_MODULES: Table = &[
    ("boto3", &["botocore", "dateutil"]),
    ("exchangelib", &["defusedxml", "dns", "lxml", "tzlocal"]),
    ("fastmcp", &["authlib", "websockets"]),
    ("flask", &["blinker", "click", "itsdangerous", "jinja2", "markupsafe", "werkzeug"]),
    ("langchain-community", &["aiohttp", "numpy", "requests", "sqlalchemy"]),
    ("langchain-core", &["packaging", "tenacity", "yaml"]),
    ("litellm", &["jsonschema", "tokenizers"]),
    ("mcp", &["jwt", "pydantic_settings", "sse_starlette", "starlette"]),
    ("openai", &["anyio", "certifi", "httpx", "pydantic", "tqdm", "typing_extensions"]),
    ("sentence-transformers", &["huggingface_hub", "scipy", "torch", "transformers"]),
];

/// Other distributions' modules that are known to come with this one.
pub fn transitive_modules(distribution: &str) -> &'static [&'static str] {
    find(TRANSITIVE_MODULES, distribution).unwrap_or_default()
}

/// The likeliest top-level modules of a distribution, whose name is normalized.
pub fn modules(distribution: &str) -> Vec<String> {
    match find(IRREGULAR, distribution) {
        Some(modules) => modules.iter().map(|module| (*module).to_owned()).collect(),
        None => vec![distribution.replace('-', "_")],
    }
}

/// Whether the distribution may well bring the module, as `matrix-nio` does `nio` and `pyyaml`
/// does `yaml`.
pub fn may_provide(distribution: &str, module: &str) -> bool {
    Provided::by([distribution]).may_hold(module)
}

/// [`may_provide`] for many distributions at once.
#[derive(Default)]
pub struct Provided {
    known: FxHashSet<&'static str>,
    /// In lower case, and without underscores.
    guessed: FxHashSet<String>,
}

impl Provided {
    pub fn by<'a>(distributions: impl IntoIterator<Item = &'a str>) -> Self {
        let mut all = Self::default();
        for distribution in distributions {
            all.known.extend(transitive_modules(distribution));
            match find(IRREGULAR, distribution) {
                Some(modules) => all.known.extend(modules),
                None => all.guess(distribution),
            }
        }
        all
    }

    pub fn may_hold(&self, module: &str) -> bool {
        self.known.contains(module)
            || self.guessed.contains(&module.to_ascii_lowercase().replace('_', ""))
    }

    fn guess(&mut self, distribution: &str) {
        let words: Vec<_> = distribution.split('-').take(MAX_WORDS).collect();
        for name in (1..=words.len()).flat_map(|count| words.windows(count)).map(<[_]>::concat) {
            let bare =
                [name.strip_prefix("py"), name.strip_suffix("py"), name.strip_suffix("python")];
            self.guessed.extend(bare.into_iter().flatten().map(String::from));
            self.guessed.extend([format!("py{name}"), name]);
        }
    }
}

/// The distribution to suggest for a module.
pub fn providing(module: &str) -> &str {
    let known = IRREGULAR.iter().find(|(_, modules)| modules[0] == module);
    known.map_or(module, |(distribution, _)| distribution)
}

fn find(table: Table, distribution: &str) -> Option<&'static [&'static str]> {
    table.iter().find(|(name, _)| *name == distribution).map(|(_, modules)| *modules)
}
