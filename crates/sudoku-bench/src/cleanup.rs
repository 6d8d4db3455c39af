//! Temporary folders and child processes, which must not outlive the benchmark however it ends.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, io};

use wait_timeout::ChildExt;

struct Live {
    folders: Vec<PathBuf>,
    group_leaders: Vec<u32>,
}

static LIVE: Mutex<Live> = Mutex::new(Live { folders: Vec::new(), group_leaders: Vec::new() });

fn live() -> MutexGuard<'static, Live> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends every running program and removes every temporary folder, for a process about to die of a
/// signal. While the returned guard lives, no benchmark can start a program or return.
pub fn abandon_runs() -> impl Drop {
    let live = live();
    live.group_leaders.iter().copied().for_each(kill_group);
    live.folders.iter().for_each(|folder| remove_folder(folder));
    live
}

/// Another thread, or a program that is still dying, may add a file meanwhile.
fn remove_folder(folder: &Path) {
    for _attempt in 0..10 {
        if fs::remove_dir_all(folder).is_ok() {
            break;
        }
    }
}

/// A temporary folder.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut live = live();
        let folder = tempfile::Builder::new().prefix("sudoku-batch-").tempdir()?.keep();
        live.folders.push(folder.clone());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut live = live();
        remove_folder(&self.0);
        live.folders.retain(|folder| *folder != self.0);
    }
}

/// A child process and all that it starts. Dropping this ends them.
pub struct ProcessGroup(Child);

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut live = live();
        let leader = command.spawn()?;
        live.group_leaders.push(leader.id());
        Ok(Self(leader))
    }

    /// Returns as soon as the first process ends, or with `None` after `limit`.
    pub fn wait(&mut self, limit: Duration) -> io::Result<Option<ExitStatus>> {
        self.0.wait_timeout(limit)
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let mut live = live();
        kill_group(self.0.id());
        live.group_leaders.retain(|&leader| leader != self.0.id());
        drop(live);
        // Where there are no groups, this is all that can be ended.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[cfg(unix)]
fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};

    if let Some(group) = Pid::from_raw(leader.cast_signed()) {
        // It fails only if the group has ended already.
        let _ = kill_process_group(group, Signal::KILL);
    }
}

#[cfg(not(unix))]
fn kill_group(_leader: u32) {}
