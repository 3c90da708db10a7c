//! The programs that a plugin can start in A0's container.

use std::collections::BTreeSet;

use a0kit_sdk::Repo;

use crate::table::Facts;

/// Where a tree that was read from an image lists the programs on its `PATH`.
const LISTING: &str = ".programs";

/// A line for each Debian package, with the programs that installing it brings.
const PACKAGES: &str = include_str!("packages.txt");

pub(crate) fn extract(repo: &Repo, facts: &mut Facts) {
    if let Ok(listing) = repo.text(LISTING) {
        return listing.lines().for_each(|program| facts.add("program", program, ""));
    }
    let scripts = repo.under("docker/").iter().filter(|entry| entry.path.ends_with(".sh"));
    let scripts = scripts.filter_map(|entry| repo.text(&entry.path).ok());
    let installed: BTreeSet<_> = scripts.flat_map(|script| installed_by(&script)).collect();
    // Without the scripts that build the image, nothing is known.
    if installed.is_empty() {
        return;
    }
    let known = PACKAGES.lines().filter_map(|line| line.split_once(':'));
    let present = known.filter(|(package, _)| *package == "*" || installed.contains(*package));
    let programs = present.flat_map(|(_, programs)| programs.split_whitespace());
    // Most other packages are named after their program.
    let namesakes = installed.iter().map(String::as_str).filter(|it| !is_data_or_library(it));
    programs.chain(namesakes).for_each(|program| facts.add("program", program, ""));
}

/// The packages that a shell script names to `apt-get install`, or keeps in a list for it.
fn installed_by(script: &str) -> Vec<String> {
    let script = script.replace("\\\n", " ");
    let commands = script.lines().filter_map(|line| line.split('#').next());
    let lists = commands.filter_map(|command| {
        command.split_once("apt-get install").or_else(|| command.split_once("PACKAGES=("))
    });
    let words = lists.flat_map(|(_, list)| list.split([' ', '\t', ')']));
    let is_package = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_alphanumeric())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    words.filter(is_package).map(str::to_owned).collect()
}

fn is_data_or_library(package: &str) -> bool {
    package.starts_with("lib") || package.starts_with("fonts-") || package.ends_with("-dev")
}

#[cfg(test)]
mod tests {
    use crate::tests::facts;

    #[test]
    fn programs_come_from_the_images_scripts_or_from_the_image_itself() {
        let script = "apt-get install -y \\\n  jq poppler-utils libssl-dev\n# apt-get install adb";
        let script = ("docker/base.sh", script);
        let programs = facts("program", &[script]);
        let has = |name| programs.iter().any(|it| it == name);
        assert!(["jq", "pdftotext", "ls"].into_iter().all(has));
        assert!(!["adb", "ffprobe", "libssl-dev"].into_iter().any(has));
        assert_eq!(facts("program", &[script, (".programs", "adb\n")]), ["adb"]);
        assert!(facts("program", &[]).is_empty());
    }
}
