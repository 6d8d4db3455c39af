//! Checks the counts in a page for which the decoders would set memory aside on trust.

use parquet::basic::Encoding;
use parquet::column::page::Page;
use parquet::schema::types::ColumnDescriptor;

/// Whether `page`, which is decompressed, claims no more values than it can have.
pub(super) fn are_plausible(page: &Page, column: &ColumnDescriptor) -> bool {
    let streams = match page.encoding() {
        _ if page.is_dictionary_page() => return page.num_values() as usize <= page.buffer().len(),
        Encoding::DELTA_LENGTH_BYTE_ARRAY => 1,
        Encoding::DELTA_BYTE_ARRAY => 2,
        _ => return true,
    };
    let Some(mut bytes) = values(page, column) else { return false };
    // A stream that ends early is for the decoder to report.
    let mut counts = (0..streams).map_while(|_| {
        let header = [varint(&mut bytes)?, varint(&mut bytes)?, varint(&mut bytes)?];
        skip_deltas(&mut bytes, header).unwrap_or_else(|| bytes = &[]);
        Some(header[2])
    });
    counts.all(|count| count <= u64::from(page.num_values()))
}

/// What follows the levels.
fn values<'a>(page: &'a Page, column: &ColumnDescriptor) -> Option<&'a [u8]> {
    let mut bytes = &page.buffer()[..];
    if let Page::DataPageV2 { def_levels_byte_len, rep_levels_byte_len, .. } = *page {
        return bytes.get(def_levels_byte_len as usize + rep_levels_byte_len as usize..);
    }
    for _ in [column.max_rep_level(), column.max_def_level()].iter().filter(|&&level| level > 0) {
        let (length, rest) = bytes.split_first_chunk()?;
        bytes = rest.get(u32::from_le_bytes(*length) as usize..)?;
    }
    Some(bytes)
}

/// Moves past the rest of a `DELTA_BINARY_PACKED` stream that starts with these three numbers.
fn skip_deltas(bytes: &mut &[u8], [block, miniblocks, count]: [u64; 3]) -> Option<()> {
    let (miniblock, mut left) = (block.checked_div(miniblocks)?, count.saturating_sub(1));
    let _first_value = varint(bytes)?;
    while left > 0 {
        let _least_delta = varint(bytes)?;
        for &width in bytes.split_off(..miniblocks.try_into().ok()?)? {
            if left > 0 {
                bytes.split_off(..(miniblock.checked_mul(width.into())? / 8).try_into().ok()?)?;
                left = left.saturating_sub(miniblock);
            }
        }
    }
    Some(())
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let last = bytes.iter().position(|byte| byte & 0x80 == 0)?;
    let add = |number: u64, byte: &u8| number.saturating_mul(0x80) | u64::from(byte & 0x7f);
    Some(bytes.split_off(..=last)?.iter().rfold(0, add))
}
