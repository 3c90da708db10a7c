//! A scratch repository, and a0kit run in it.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

use super::{MANIFEST, Output, checkout, persistent_dir, through};

const A0KIT: &str = env!("CARGO_BIN_EXE_a0kit");

/// A temporary folder.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn empty() -> Self {
        Self(TempDir::with_prefix("a0kit-test-").unwrap())
    }

    /// The plugin `demo` at the root, on which no rule of the default profile fails.
    pub fn plugin() -> Self {
        Self::empty()
            .with("plugin.yaml", MANIFEST)
            .with("README.md", "# Demo\n\nGreets the user.\n")
            .with("extensions/webui/sidebar-end/greeting.html", "<p>Hello from Demo</p>\n")
    }

    pub fn with(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(path, content);
        self
    }

    /// Copies a file or a folder of this checkout, without what building it left there.
    pub fn with_copy(self, from: &str, to: &str) -> Self {
        let from = checkout(from);
        if from.is_file() {
            return self.with(to, fs::read(from).unwrap());
        }
        let litter = "--exclude=.a0kit --exclude=target --exclude=dist --exclude=artifacts";
        self.sh(&format!("mkdir -p {to}; tar -chC '{}' {litter} . | tar -xC {to}", from.display()));
        self
    }

    /// Gives the Rust project in `dir` its SDK, dated like the a0kit that holds it. Cargo goes by
    /// dates, so it compiles the SDK once for each build of a0kit, and not once for each test.
    pub fn add_rust_sdk(&self, dir: &str) {
        self.a0kit(&format!("component sdk {dir} --lang rust")).exits(0);
        self.sh(&format!("find {dir}/.a0kit -exec touch --reference='{A0KIT}' {{}} +"));
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    /// a0kit in this folder. `args` is split as a shell would.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(A0KIT);
        command.args(shlex::split(args).unwrap()).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("A0KIT_CACHE", persistent_dir("cache")).env("A0KIT_COMPILER", "quick");
        // All Rust guests share their compiled dependencies.
        let guests = env::var_os("A0KIT_GUEST_TARGET")
            .map_or_else(|| persistent_dir("guests"), PathBuf::from);
        command.env("CARGO_TARGET_DIR", guests);
        // Whatever this checkout's remote is.
        command.env("A0KIT_HOME", "acme/a0kit");
        // No HTTP client takes this URL, so a test cannot fetch a driver by mistake.
        command.env("A0KIT_CHROME_FOR_TESTING", "file:///no-downloads");
        command.env_remove("A0KIT_KEY").env_remove("CLICOLOR_FORCE");
        // `make test-times` sets it, and with it Cargo would build the guests' dependencies again.
        command.env_remove("RUSTC_BOOTSTRAP");
        command
    }

    pub fn a0kit(&self, args: &str) -> Output {
        Output::of(&mut self.command(args))
    }

    /// The members of a plugin's package. The user's Git settings are those in `home/`.
    #[track_caller]
    pub fn packs(&self, plugin: &str) -> Vec<String> {
        let elsewhere = Self::empty();
        let zip = elsewhere.path("plugin.zip");
        let mut package = self.command(&format!("package {plugin} -o {}", zip.display()));
        package.env("HOME", self.path("home"));
        Output::of(package.env_remove("XDG_CONFIG_HOME").env_remove("GIT_CONFIG_GLOBAL")).exits(0);
        let zip = zip::ZipArchive::new(fs::File::open(zip).unwrap()).unwrap();
        zip.file_names().map(|name| name.unwrap().into()).collect()
    }

    /// Every name, link and content. A file that is written again gets another inode.
    fn state(&self) -> String {
        self.sh("find . -printf '%p %i %l\\n' -type f -exec cksum {} + | sort").stdout
    }

    #[track_caller]
    pub fn untouched_by(&self, args: &str) -> Output {
        let before = self.state();
        let output = self.a0kit(args);
        assert_eq!(self.state(), before, "`{args}` changed something\n{}", output.stderr);
        output
    }

    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "`{old}` is not in {path}:\n{text}");
        self.write(path, text.replace(old, new));
    }

    /// a0kit with 1 GiB of memory and two minutes of CPU time, which only a runaway needs.
    pub fn capped(&self, args: &str) -> Output {
        let mut prlimit = Command::new("prlimit");
        prlimit.args([&format!("--data={}", 1 << 30), "--cpu=120"]);
        Output::of(&mut through(prlimit, &self.command(args)))
    }

    /// Another program in this folder, which must succeed.
    #[track_caller]
    pub fn sh(&self, script: &str) -> Output {
        Output::of(Command::new("sh").args(["-ec", script]).current_dir(self.0.path())).exits(0)
    }
}
