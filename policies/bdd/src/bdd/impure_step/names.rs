//! What the searches for selectors and for internal APIs share.

use std::ops::Range;

/// A range of a text that names the implementation, and what it is: "a CSS selector".
pub type Impurity = (Range<usize>, &'static str);

/// The name that `text` starts with, as in CSS.
pub fn name_at(text: &str) -> &str {
    &text[..text.find(|c: char| !in_name(c)).unwrap_or(text.len())]
}

pub fn in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

/// Whether `word` is one of the space-separated `words`.
pub fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// Whether `name` is what follows the dot in a well-known file name or host name.
pub fn is_file_ending(name: &str) -> bool {
    const ENDINGS: &str = "ai app avi bak bashrc bat bin bmp c cfg claude com conf cpp css csv db \
        dev diff doc dockerignore docx editorconfig env epub eslintrc exe feature flac gif git \
        gitattributes github gitignore gitkeep gitmodules go gz htaccess htm html ico ini io ipynb \
        java jpeg jpg js json jsonl jsx lock log markdown md mov mp3 mp4 net npmrc odt ogg org \
        parquet patch pdf pem php png ppt pptx pre-commit-config prettierrc py rb rs rst rtf sh \
        sql sqlite ssh svg tar tex tiff tmp toggle-0 toggle-1 toml ts tsv tsx txt venv vscode wasm \
        wav webm webp xls xlsx xml yaml yml zip zshrc";
    is_among(&name.to_ascii_lowercase(), ENDINGS)
}
