//! Unwraps gzip, zstd and zip, recognised by their first bytes, and decodes the text inside.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use deflate64::Deflate64Decoder;
use flate2::CrcReader;
use flate2::bufread::{DeflateDecoder, GzDecoder};
use zip::{CompressionMethod, ZipArchive};

use crate::binary;
use crate::error::Cause;
use crate::folder::is_passed_over;
use crate::format::Format;
use crate::sniff::WORKBOOK;
use crate::text::excerpt;

pub(crate) type Stream = Box<dyn Read + Send>;

pub(crate) struct Unwrapped {
    /// UTF-8, or whatever bytes the file has if it carries no byte-order mark.
    pub text: Stream,
    pub container: Option<&'static str>,
    /// The format of `text`, if that is no text after all.
    pub binary: Option<Format>,
    /// The first bytes as they are stored.
    pub signature: Vec<u8>,
}

/// `file` is the same data as `stream`, if that is a regular file. `consumed` counts stored bytes.
pub(crate) fn unwrap(
    stream: Stream,
    file: Option<&File>,
    consumed: &Arc<AtomicU64>,
) -> Result<Unwrapped, Cause> {
    let (signature, mut stream) = peek(stream)?;
    let mut binary = binary::recognise(&signature);
    let counted = |inner: Stream| Counted { inner, consumed: consumed.clone() };
    let buffered = |inner: Stream| BufReader::with_capacity(128 << 10, counted(inner));

    let (container, mut bytes): (_, Stream) = match signature[..] {
        _ if binary.is_some() => (None, stream),
        [0x1f, 0x8b, ..] => {
            (Some("gzip"), Box::new(Members(Some(GzDecoder::new(buffered(stream))))))
        }
        // The second is a skippable frame, which pzstd writes first.
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
            let mut decoder = zstd::Decoder::with_buffer(buffered(stream))?;
            // What `zstd --long=31` writes.
            decoder.window_log_max(if cfg!(target_pointer_width = "64") { 31 } else { 30 })?;
            (Some("zstd"), Box::new(decoder))
        }
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6] => {
            // A zip's directory is at its end, so a pipe has to be stored first.
            let mut archive = file.map_or_else(tempfile::tempfile, File::try_clone)?;
            if file.is_none() {
                io::copy(&mut stream, &mut archive)?;
            }
            (Some("zip"), open_zip(archive, buffered)?)
        }
        _ => (None, Box::new(counted(stream))),
    };
    if let Some(container) = container {
        let (start, labelled) = peek(Box::new(Labelled { inner: bytes, container }))?;
        (binary, bytes) = (binary::recognise(&start), labelled);
    }
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes);
    Ok(Unwrapped { text: Box::new(text), container, binary, signature })
}

/// The first bytes, as many as show the format, and all of the stream again.
fn peek(mut stream: Stream) -> io::Result<(Vec<u8>, Stream)> {
    let mut start = Vec::new();
    stream.by_ref().take(4).read_to_end(&mut start)?;
    if start == b"PK\x03\x04" {
        stream.by_ref().take(binary::ZIP_START as u64).read_to_end(&mut start)?;
    }
    Ok((start.clone(), Box::new(io::Cursor::new(start).chain(stream))))
}

/// The one data file in a zip. The `zip` crate's own reader borrows the archive, so it could not be
/// returned; this reads the entry's bytes directly.
fn open_zip(file: File, buffered: impl Fn(Stream) -> BufReader<Counted>) -> Result<Stream, Cause> {
    let damaged = |error: zip::result::ZipError| Cause::Io(label("zip", &error));
    let mut archive = ZipArchive::new(file).map_err(damaged)?;
    let names: Vec<String> =
        archive.file_names_raw().map(|name| String::from_utf8_lossy(name).to_lowercase()).collect();
    if names.iter().any(|name| name == "xl/workbook.xml" || name == "content.xml") {
        return Err(Cause::NoPuzzles(WORKBOOK.into()));
    }
    let is_data = |&index: &usize| {
        let mut parts = names[index].split(['/', '\\']).filter(|&part| part != ".");
        !parts.any(|part| part.is_empty() || is_passed_over(part))
    };
    let index = match (0..names.len()).filter(is_data).collect::<Vec<_>>()[..] {
        [index] => index,
        [] => return Err(Cause::NoPuzzles("this zip archive holds no data file".into())),
        [first, second, ..] => {
            let [first, second] = [first, second].map(|index| excerpt(names[index].as_bytes()));
            return Err(Cause::Unclear(format!(
                "this zip archive holds several files, such as {first} and {second}; pipe in the one you want with `unzip -p ARCHIVE FILE`"
            )));
        }
    };

    let entry = archive.by_index_raw(index).map_err(damaged)?;
    let (method, checksum, length) = (entry.compression(), entry.crc32(), entry.compressed_size());
    let is_supported = !entry.encrypted()
        && [CompressionMethod::STORE, CompressionMethod::DEFLATE, CompressionMethod::DEFLATE64]
            .contains(&method);
    let Some(start) = entry.data_start().filter(|_| is_supported) else {
        return Err(Cause::Unclear(
            "this zip archive is encrypted or uses a method other than deflate; unpack it first"
                .into(),
        ));
    };
    drop(entry);
    let mut file = archive.into_inner();
    file.seek(SeekFrom::Start(start))?;
    let stored = buffered(Box::new(file.take(length)));
    let bytes: Stream = match method {
        CompressionMethod::STORE => Box::new(stored),
        CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(stored)),
        _ => Box::new(Deflate64Decoder::with_buffer(stored)),
    };
    Ok(Box::new(Checked { inner: CrcReader::new(bytes), checksum }))
}

/// The members of a gzip file. Unlike `MultiGzDecoder`, and like `gzip`, it allows zeros at the end,
/// which tapes and block devices add.
struct Members(Option<GzDecoder<BufReader<Counted>>>);

impl Read for Members {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let rest = member.get_mut();
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            let has_more = !rest.fill_buf()?.is_empty();
            self.0 = self
                .0
                .take()
                .filter(|_| has_more)
                .map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

struct Counted {
    inner: Stream,
    consumed: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner
            .read(buffer)
            .inspect(|&count| _ = self.consumed.fetch_add(count as u64, Ordering::Relaxed))
    }
}

struct Checked {
    inner: CrcReader<Stream>,
    checksum: u32,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.inner.read(buffer)? {
            0 if !buffer.is_empty() && self.inner.crc().sum() != self.checksum => {
                Err(io::Error::other("wrong checksum"))
            }
            count => Ok(count),
        }
    }
}

/// Says which container an error came from.
struct Labelled {
    inner: Stream,
    container: &'static str,
}

impl Read for Labelled {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).map_err(|error| {
            if error.raw_os_error().is_some() { error } else { label(self.container, &error) }
        })
    }
}

fn label(container: &str, error: &dyn std::fmt::Display) -> io::Error {
    io::Error::new(
        io::ErrorKind::InvalidData,
        format!("the {container} archive is truncated or corrupt ({error})"),
    )
}
