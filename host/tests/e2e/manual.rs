//! The manual's links lead somewhere, and the README leads to every page.

use std::fs;

use pulldown_cmark::{Event, Parser, Tag};

use crate::support::{Sandbox, checkout};

fn pages() -> Vec<String> {
    let list = format!("cd '{}'; ls *.md docs/*.md", checkout("").display());
    Sandbox::empty().sh(&list).stdout.lines().map(String::from).collect()
}

fn links(page: &str) -> Vec<String> {
    let text = fs::read_to_string(checkout(page)).unwrap();
    let targets = Parser::new(&text).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url),
        _ => None,
    });
    targets.filter(|target| !target.contains("://")).map(|target| target.to_string()).collect()
}

/// Whether GitHub gives one of the headings this anchor.
fn has_anchor(text: &str, anchor: &str) -> bool {
    let headings = text.lines().filter_map(|line| line.strip_prefix('#')?.split_once(' '));
    headings.map(|(_, title)| title.to_lowercase().replace(' ', "-")).any(|title| {
        title.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "") == anchor
    })
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages() {
        for link in links(&page) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let here = checkout(&page);
            let target = if file.is_empty() { here } else { here.with_file_name(file) };
            let is_there = match anchor {
                "" => target.exists(),
                _ => fs::read_to_string(target).is_ok_and(|text| has_anchor(&text, anchor)),
            };
            if !is_there {
                broken.push(format!("{page}: {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_lists_every_page() {
    let listed = links("README.md");
    let mut unlisted = pages();
    unlisted.retain(|page| !listed.contains(page));
    assert_eq!(unlisted, ["README.md"]);
}
