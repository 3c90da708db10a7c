//! The Python files that A0 finds by where they are.

/// Whether A0 loads the file at this path, inside a plugin or inside A0, by its path. Such a
/// module is named after its file alone and belongs to no package.
pub fn is_loaded_by_path(path: &str) -> bool {
    let inner = in_profile(path).unwrap_or(path);
    match inner.rsplit_once('/') {
        Some(("tools" | "prompts", file)) => file != "__init__.py",
        Some((folder, _)) if folder.starts_with("extensions/python/") => true,
        Some((_, file)) => path.starts_with("api/") && file != "__init__.py",
        None => path == "hooks.py",
    }
}

/// Whether the file is a tool, an API handler or an extension, at the depth where A0 looks for one.
pub fn is_entry_point(path: &str) -> bool {
    let parts: Vec<_> = in_profile(path).unwrap_or(path).split('/').collect();
    let is_in_place = matches!(
        parts[..],
        ["extensions", "python", "_functions", .., "start" | "end", _]
            | ["extensions", "python", _, _]
            | ["tools" | "api", _]
    );
    is_in_place && path.ends_with(".py") && !path.ends_with("/__init__.py")
}

/// The rest of a path below `agents/<profile>/`, where a profile has its own tools and extensions.
pub fn in_profile(path: &str) -> Option<&str> {
    Some(path.strip_prefix("agents/")?.split_once('/')?.1)
}
