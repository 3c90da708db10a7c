//! The ways by which a0kit reaches a user.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::VERSION;
use crate::support::{Sandbox, checkout};

#[test]
fn the_archive_installs_an_a0kit_that_works_on_its_own() {
    let user = Sandbox::plugin();
    let pack = format!(
        "GZIP_LEVEL=-1 $CHECKOUT/tools/release-archive.sh $(type -P a0kit) site/v{VERSION}"
    );
    user.shell(&format!("{pack} v999.0.0")).exits(1).says("the tag is v999.0.0");
    user.shell(&format!("{pack} v{VERSION}")).exits(0);

    let mirror = "export A0KIT_RELEASES=file://$PWD/site";
    let action = "export RUNNER_TEMP=$PWD GITHUB_PATH=$PWD/path GITHUB_OUTPUT=$PWD/output
        export GITHUB_SERVER_URL=file:// A0KIT_REPOSITORY=o/r A0KIT_REF=$TAG
        $CHECKOUT/.github/scripts/set-up.sh
        PATH=$(paste -sd: path):$PATH; type judge.sh; rm -r site/*/*.gz
        env -i A0KIT_CACHE=$A0KIT_CACHE A0KIT_COMPILER=quick $(type -P a0kit) check --only manifest";
    user.shell_without_a0kit(&format!("{mirror}; TAG=v{VERSION}; {action}")).exits(0);
    assert!(!user.read("output").contains("missing"));

    let install = format!("{mirror}; $CHECKOUT/tools/install.sh v{VERSION} bin");
    user.shell(&install).exits(1).says("cannot fetch");
    user.sh("for sum in site/*/*.sha256; do echo damaged >${sum%.sha256}; done");
    user.shell(&install).exits(1).says("does not match its checksum");
    assert!(!user.path("bin").exists());
}

#[test]
fn the_installer_fetches_from_the_repository_that_was_cloned() {
    let clone = Sandbox::empty().with("bin/curl", "#!/bin/sh\necho \"$@\" >&2; exit 22\n");
    clone.shell("chmod +x bin/curl; cp $CHECKOUT/tools/install.sh .; git init -q").exits(0);
    let install = "unset A0KIT_RELEASES; PATH=$PWD/bin:$PATH ./install.sh v1.2.3 bin";
    clone.shell(install).exits(1).says("set A0KIT_RELEASES");
    for origin in ["git@github.com:ada/kit.git", "https://token@github.com/ada/kit/"] {
        let output = clone.shell(&format!("git config remote.origin.url {origin}; {install}"));
        output.exits(1).says(" https://github.com/ada/kit/releases/download/v1.2.3/a0kit-v1.2.3-");
    }
}

#[test]
fn the_bundle_is_released_under_its_own_version() {
    let folder = Sandbox::empty();
    let release = "$CHECKOUT/tools/release-bundle.sh a0kit dist";
    folder.shell(&format!("{release} bundle-v999.0.0")).exits(1).says("the tag is bundle-v999");
    let check = "cd dist; sha256sum --check *.sha256; a0kit bundle inspect ./a0kit-bundle-v*.zip";
    folder.shell(&format!("{release}; {check}")).exits(0).says(".zip: OK").says("manifest/name");
}

#[test]
fn the_package_has_every_file_that_the_build_reads() {
    let list = "cd $CHECKOUT/host; cargo package --list --allow-dirty --offline";
    let listed = Sandbox::empty().shell(list).exits(0).stdout;
    let host = checkout("host").canonicalize().unwrap();
    let packaged: BTreeSet<_> = listed.lines().map(|path| host.join(path)).collect();

    // The compiler's own list of what it read for the library.
    let deps = Path::new(env!("CARGO_BIN_EXE_a0kit")).with_file_name("deps");
    let lists = fs::read_dir(&deps).unwrap().map(|entry| entry.unwrap().path()).filter(|path| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.strip_prefix("a0kit-")
            .and_then(|it| it.strip_suffix(".d"))
            .is_some_and(|hash| deps.join(format!("liba0kit-{hash}.rlib")).exists())
    });
    let newest = lists.max_by_key(|path| path.metadata().unwrap().modified().unwrap()).unwrap();
    let rules = fs::read_to_string(newest).unwrap();
    let read = rules.lines().filter_map(|line| line.strip_suffix(':'));
    let read: Vec<_> = read.filter(|path| !path.contains("/out/")).collect();
    assert!(read.iter().any(|path| path.ends_with("templates/a0kit.mk")), "{rules}");

    for path in read {
        // As written and not as resolved, because only `host/` is packaged.
        let mut written = host.parent().unwrap().to_owned();
        for part in Path::new(&path.replace("\\ ", " ")) {
            if part != ".." || !written.pop() {
                written.push(part);
            }
        }
        // A macro may have resolved a link such as `host/wit` itself.
        let is_linked = || {
            path.ends_with(".wit")
                && packaged.iter().any(|it| it.canonicalize().ok() == written.canonicalize().ok())
        };
        assert!(packaged.contains(&written) || is_linked(), "{path} is not in the package");
    }
}
