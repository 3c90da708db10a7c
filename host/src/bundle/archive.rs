//! A bundle's file: a zip whose bytes depend only on its contents.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};

use bytes::Bytes;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::util::files;

#[derive(Clone)]
pub(super) struct Archive {
    bytes: Bytes,
    zip: ZipArchive<Cursor<Bytes>>,
}

impl Archive {
    pub(super) fn open(bytes: Bytes) -> io::Result<Self> {
        Ok(Self { zip: ZipArchive::new(Cursor::new(bytes.clone()))?, bytes })
    }

    pub(super) fn bytes(&self) -> &Bytes {
        &self.bytes
    }

    /// Each member's name and the size that it claims.
    pub(super) fn members(&self) -> io::Result<Vec<(String, u64)>> {
        let mut zip = self.zip.clone();
        let member = |index| {
            let member = zip.by_index_raw(index)?;
            Ok((String::from_utf8_lossy(member.name_raw()).into_owned(), member.size()))
        };
        (0..self.zip.len()).map(member).collect()
    }

    /// A stored member is not copied. No member yields more than it claims.
    pub(super) fn read(&self, name: &str) -> io::Result<Bytes> {
        let mut zip = self.zip.clone();
        let member = zip.by_name(name)?;
        let size = member.size();
        let stored =
            member.data_start().filter(|_| member.compression() == CompressionMethod::Stored);
        let range = stored.map(|start| start as usize..start.saturating_add(size) as usize);
        match range.filter(|range| range.end <= self.bytes.len()) {
            Some(range) => Ok(self.bytes.slice(range)),
            None => Ok(files::read_capped(member, size, size)?.into()),
        }
    }
}

/// Only components are compressed: they are unpacked once, and the rest on every run.
pub(super) fn write(members: &BTreeMap<String, Bytes>) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        let method = match name.ends_with(".wasm") {
            true => CompressionMethod::Deflated,
            false => CompressionMethod::Stored,
        };
        let options = SimpleFileOptions::DEFAULT.compression_method(method).unix_permissions(0o644);
        zip.start_file(name.as_str(), options)?;
        zip.write_all(content)?;
    }
    Ok(zip.finish()?.into_inner())
}
