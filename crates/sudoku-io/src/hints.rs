//! Requests to the system that only make I/O faster. Failure is ignored, and so is any system but
//! Linux.

use std::fs::File;
use std::io;

/// A pipe holds 64 KiB by default, so its two ends would wake each other several times a block.
pub(crate) fn widen_pipe(_pipe: &File) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_pipe, 1 << 20);
}

/// Arrow allocates every array anew. glibc would return that memory after each row group and fault it
/// in again, which takes a sixth of a run, unless it has seen a block this large freed (mallopt(3)).
#[cfg(feature = "parquet")]
pub(crate) fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
}

/// Disk space set aside ahead of a growing file, which takes a third off the cost of writing it.
///
/// It also stops ext4 from flushing a file that is renamed over another, so it is only for outputs
/// that replace nothing.
pub(crate) struct Reservation {
    written: u64,
    reserved: u64,
}

impl Reservation {
    /// `None` on other file systems, where it does not help or, as on Btrfs, does harm.
    pub fn if_helpful(_file: &File) -> Option<Self> {
        #[cfg(target_os = "linux")]
        if rustix::fs::fstatfs(_file).is_ok_and(|system| system.f_type == 0xef53) {
            return Some(Self { written: 0, reserved: 0 });
        }
        None
    }

    pub fn before_writing(&mut self, _file: &File, length: usize) {
        self.written += length as u64;
        if self.written > self.reserved.max(1 << 20) {
            self.reserved = self.written + self.written.min(32 << 20);
            #[cfg(target_os = "linux")]
            let _ = rustix::fs::fallocate(
                _file,
                rustix::fs::FallocateFlags::KEEP_SIZE,
                self.written - length as u64,
                self.reserved - self.written + length as u64,
            );
        }
    }

    /// Gives back what was not used.
    pub fn release(self, file: &File) -> io::Result<()> {
        if self.reserved > 0 { file.set_len(self.written) } else { Ok(()) }
    }
}
