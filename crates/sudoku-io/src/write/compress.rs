//! Compresses output on several threads, to the same bytes however it was written.

use std::io::{self, Write};
use std::path::Path;

use flate2::write::GzEncoder;
use rayon::prelude::*;

/// Each piece becomes a gzip member or zstd frame of its own, and readers join them.
const PIECE: usize = 1 << 20;
const MOST_THREADS: usize = 16;

pub(crate) struct Compressor {
    compress: fn(&[u8]) -> io::Result<Vec<u8>>,
    pending: Vec<u8>,
    pool: rayon::ThreadPool,
}

impl Compressor {
    /// The compressor that the file's extension asks for, if any.
    pub fn for_path(path: &Path, threads: usize) -> io::Result<Option<Self>> {
        let compress = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gz") => gzip,
            Some("zst") => zstd,
            _ => return Ok(None),
        };
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads.clamp(1, MOST_THREADS)).build();
        Ok(Some(Self { compress, pending: Vec::new(), pool: pool.map_err(io::Error::other)? }))
    }

    pub fn write(&mut self, bytes: &[u8], sink: &mut impl Write) -> io::Result<()> {
        self.pending.extend_from_slice(bytes);
        let batch = PIECE * self.pool.current_num_threads();
        self.drain(self.pending.len() / batch * batch, sink)
    }

    pub fn finish(&mut self, sink: &mut impl Write) -> io::Result<()> {
        self.drain(self.pending.len(), sink)
    }

    fn drain(&mut self, length: usize, sink: &mut impl Write) -> io::Result<()> {
        if length > 0 {
            let pieces = self.pending[..length].par_chunks(PIECE).map(self.compress);
            for piece in self.pool.install(|| pieces.collect::<io::Result<Vec<_>>>())? {
                sink.write_all(&piece)?;
            }
            self.pending.drain(..length);
        }
        Ok(())
    }
}

fn gzip(bytes: &[u8]) -> io::Result<Vec<u8>> {
    // Grids have few repeats for a longer search to find.
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::new(2));
    encoder.write_all(bytes)?;
    encoder.finish()
}

fn zstd(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut compressor = zstd::bulk::Compressor::new(1)?;
    compressor.include_checksum(true)?;
    compressor.compress(bytes)
}
