//! Hands pages to the `parquet` crate's decoders. It reads them ahead, so that any thread can
//! decompress them even within one row group, and it believes no size that a page claims.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use bytes::Bytes;
use parquet::arrow::arrow_reader::RowGroups;
use parquet::basic::{Compression, CompressionCodec};
use parquet::column::page::{Page, PageIterator, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{ParquetMetaData, RowGroupMetaData};
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::ColumnDescriptor;

use super::counts;
use crate::binary::files::Stored;
use crate::sync::lock;

/// The codecs that are read.
pub(super) const CODECS: [CompressionCodec; 4] = [
    CompressionCodec::UNCOMPRESSED,
    CompressionCodec::SNAPPY,
    CompressionCodec::ZSTD,
    CompressionCodec::GZIP,
];
const LARGEST_PAGE: u64 = 1 << 30;
/// Snappy cannot do better than 64 bytes from 3.
const BEST_SNAPPY_RATIO: usize = 22;
/// A column reads ahead until it has so many pages, or so many stored bytes.
const PAGES_AHEAD: usize = 4;
const BYTES_AHEAD: usize = 2 << 20;

impl Length for Stored {
    fn len(&self) -> u64 {
        self.size()
    }
}

impl ChunkReader for Stored {
    type T = BufReader<Self>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        Ok(BufReader::with_capacity(512, self.part(start, u64::MAX)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        let mut part = self.part(start, length as u64);
        if part.size() < length as u64 {
            return Err(ParquetError::General("a page runs past the end".into()));
        }
        let mut bytes = vec![0; length];
        part.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

/// A page as it is stored.
struct Packed {
    page: Page,
    codec: CompressionCodec,
    /// The size of its whole column chunk.
    most_bytes: u64,
    unpacked: OnceLock<io::Result<Bytes>>,
}

impl Packed {
    fn decompress(&self) -> io::Result<Bytes> {
        let stored = self.page.buffer();
        // In the second version of a page, the levels are never compressed.
        let plain = match self.page {
            _ if self.codec == CompressionCodec::UNCOMPRESSED => stored.len(),
            Page::DataPageV2 { is_compressed: false, .. } => stored.len(),
            Page::DataPageV2 { def_levels_byte_len, rep_levels_byte_len, .. } => {
                def_levels_byte_len as usize + rep_levels_byte_len as usize
            }
            _ => 0,
        };
        let too_long =
            || io::Error::other("a page is longer than its column, or than the limit of 1 GiB");
        let (levels, compressed) = stored.split_at_checked(plain).ok_or_else(too_long)?;
        if compressed.is_empty() {
            return Ok(stored.clone());
        }
        let (most, mut bytes) = (self.most_bytes.min(LARGEST_PAGE), levels.to_vec());
        let stream: Box<dyn Read> = match self.codec {
            CompressionCodec::SNAPPY => {
                let length = snap::raw::decompress_len(compressed)?;
                if length as u64 > most || length > BEST_SNAPPY_RATIO * compressed.len() {
                    return Err(too_long());
                }
                bytes.resize(plain + length, 0);
                snap::raw::Decoder::new().decompress(compressed, &mut bytes[plain..])?;
                return Ok(bytes.into());
            }
            CompressionCodec::ZSTD => Box::new(zstd::Decoder::with_buffer(compressed)?),
            _ => Box::new(flate2::bufread::MultiGzDecoder::new(compressed)),
        };
        bytes.reserve(3 * compressed.len());
        match stream.take(most + 1).read_to_end(&mut bytes)? as u64 {
            length if length > most => Err(too_long()),
            _ => Ok(bytes.into()),
        }
    }

    fn unpack(&self, column: &ColumnDescriptor) -> Result<Page> {
        let unpacked = self.unpacked.get_or_init(|| self.decompress());
        let bytes = unpacked.as_ref().map_err(|error| ParquetError::General(error.to_string()))?;
        let mut page = self.page.clone();
        let (Page::DataPage { buf, .. }
        | Page::DataPageV2 { buf, .. }
        | Page::DictionaryPage { buf, .. }) = &mut page;
        *buf = bytes.clone();
        if !counts::are_plausible(&page, column) {
            return Err(ParquetError::General("a page claims more values than it has".into()));
        }
        Ok(page)
    }
}

/// The pages of a whole file.
#[derive(Clone)]
pub(super) struct Pages {
    stored: Arc<Stored>,
    metadata: Arc<ParquetMetaData>,
    /// Those that were read ahead, and that no thread has begun to decompress.
    backlog: Arc<Mutex<VecDeque<Weak<Packed>>>>,
}

impl Pages {
    pub fn new(stored: Stored, metadata: Arc<ParquetMetaData>) -> Self {
        Self { stored: Arc::new(stored), metadata, backlog: Arc::default() }
    }

    /// Decompresses the next page that is waiting. Returns false if there is none.
    pub fn help(&self) -> bool {
        let Some(next) = lock(&self.backlog).pop_front() else { return false };
        next.upgrade().inspect(|packed| _ = packed.unpacked.get_or_init(|| packed.decompress()));
        true
    }
}

impl RowGroups for Pages {
    fn num_rows(&self) -> usize {
        self.row_groups().map(|group| group.num_rows() as usize).sum()
    }

    fn column_chunks(&self, column: usize) -> Result<Box<dyn PageIterator>> {
        let ahead = Ahead {
            pages: self.clone(),
            column,
            group: 0,
            reader: None,
            values: 0,
            queue: VecDeque::new(),
        };
        Ok(Box::new(Chunks {
            ahead: Arc::new(Mutex::new(ahead)),
            groups: 0..self.metadata.num_row_groups(),
        }))
    }

    fn row_groups(&self) -> Box<dyn Iterator<Item = &RowGroupMetaData> + '_> {
        Box::new(self.metadata.row_groups().iter())
    }

    fn metadata(&self) -> &ParquetMetaData {
        &self.metadata
    }
}

/// The next pages of one column, through all the row groups.
struct Ahead {
    pages: Pages,
    column: usize,
    /// The row group being read, its reader, and the values in its pages so far.
    group: usize,
    reader: Option<SerializedPageReader<Stored>>,
    values: u64,
    /// With their row groups.
    queue: VecDeque<(usize, Arc<Packed>)>,
}

impl Ahead {
    /// The next page, if it belongs to `group`.
    fn front(&mut self, group: usize) -> Result<Option<Arc<Packed>>> {
        let bytes = |queue: &VecDeque<(usize, Arc<Packed>)>| -> usize {
            queue.iter().skip(1).map(|(_, packed)| packed.page.buffer().len()).sum()
        };
        while self.group < self.pages.metadata.num_row_groups()
            && self.queue.len() < PAGES_AHEAD
            && bytes(&self.queue) < BYTES_AHEAD
        {
            self.read_page()?;
        }
        Ok(self.queue.front().filter(|(own, _)| *own == group).map(|(_, packed)| packed.clone()))
    }

    fn read_page(&mut self) -> Result<()> {
        let group = self.pages.metadata.row_group(self.group);
        let chunk = group.column(self.column);
        let reader = match &mut self.reader {
            Some(reader) => reader,
            None => {
                // Told that they are not compressed, it gives the pages as they are stored.
                let raw = chunk
                    .clone()
                    .into_builder()
                    .set_compression(Compression::UNCOMPRESSED)
                    .build()?;
                let rows = group.num_rows() as usize;
                self.reader.insert(SerializedPageReader::new(
                    self.pages.stored.clone(),
                    &raw,
                    rows,
                    None,
                )?)
            }
        };
        let page = if group.num_rows() > 0 { reader.get_next_page()? } else { None };
        self.values += page
            .iter()
            .filter(|page| page.is_data_page())
            .map(|page| u64::from(page.num_values()))
            .sum::<u64>();
        let declared = chunk.num_values() as u64;
        if self.values > declared || (page.is_none() && self.values < declared) {
            return Err(ParquetError::General(
                "a column's pages do not have the values that it declares".into(),
            ));
        }
        let Some(page) = page else {
            (self.group, self.reader, self.values) = (self.group + 1, None, 0);
            return Ok(());
        };
        let (codec, most_bytes) = (chunk.compression_codec(), chunk.uncompressed_size() as u64);
        let packed = Arc::new(Packed { page, codec, most_bytes, unpacked: OnceLock::new() });
        lock(&self.pages.backlog).push_back(Arc::downgrade(&packed));
        self.queue.push_back((self.group, packed));
        Ok(())
    }
}

struct Chunks {
    ahead: Arc<Mutex<Ahead>>,
    groups: std::ops::Range<usize>,
}

impl Iterator for Chunks {
    type Item = Result<Box<dyn PageReader>>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(Ok(Box::new(Chunk { ahead: self.ahead.clone(), group: self.groups.next()? })))
    }
}

impl PageIterator for Chunks {}

/// The pages of one column in one row group.
struct Chunk {
    ahead: Arc<Mutex<Ahead>>,
    group: usize,
}

impl Iterator for Chunk {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

impl PageReader for Chunk {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let mut ahead = lock(&self.ahead);
        let Some(packed) = ahead.front(self.group)? else { return Ok(None) };
        ahead.queue.pop_front();
        packed
            .unpack(ahead.pages.metadata.row_group(self.group).column(ahead.column).column_descr())
            .map(Some)
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        Ok(lock(&self.ahead).front(self.group)?.map(|packed| PageMetadata {
            num_rows: if let Page::DataPageV2 { num_rows, .. } = packed.page {
                Some(num_rows as usize)
            } else {
                None
            },
            num_levels: packed.page.is_data_page().then(|| packed.page.num_values() as usize),
            is_dict: packed.page.is_dictionary_page(),
        }))
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.get_next_page().map(drop)
    }
}
