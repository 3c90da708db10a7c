//! Under which name a distribution is imported, when it is not installed and cannot be asked.

/// Well-known distributions whose modules do not follow from their name.
const IRREGULAR: &[(&str, &[&str])] = &[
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

/// The likeliest top-level modules of a distribution, whose name is normalized.
pub fn modules(distribution: &str) -> Vec<String> {
    match irregular(distribution) {
        Some(modules) => modules.iter().map(|module| (*module).to_owned()).collect(),
        None => vec![distribution.replace('-', "_")],
    }
}

/// Whether the distribution may well hold the module, as `matrix-nio` does `nio` and `pyyaml`
/// does `yaml`.
pub fn may_provide(distribution: &str, module: &str) -> bool {
    if let Some(modules) = irregular(distribution) {
        return modules.contains(&module);
    }
    let module = module.to_ascii_lowercase().replace('_', "");
    let words: Vec<_> = distribution.split('-').collect();
    let runs = (0..words.len()).flat_map(|from| (from + 1..=words.len()).map(move |to| from..to));
    runs.map(|run| words[run].concat()).any(|name| {
        let bare = [name.strip_prefix("py"), name.strip_suffix("py"), name.strip_suffix("python")];
        name == module || bare.contains(&Some(&module)) || module.strip_prefix("py") == Some(&name)
    })
}

/// The distribution to suggest for a module.
pub fn providing(module: &str) -> &str {
    let known = IRREGULAR.iter().find(|(_, modules)| modules[0] == module);
    known.map_or(module, |(distribution, _)| distribution)
}

fn irregular(distribution: &str) -> Option<&'static [&'static str]> {
    IRREGULAR.iter().find(|(name, _)| *name == distribution).map(|(_, modules)| *modules)
}
