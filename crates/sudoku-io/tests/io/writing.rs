use std::fs;

use sudoku_io::{Output, excerpt};

use crate::{DATASET, read};

#[test]
fn text_in_a_message_is_short_and_cannot_steer_a_terminal() {
    assert_eq!(excerpt(b"a\x1b[2J\r\n\xff"), "\"a\\u{1b}[2J\\r\\n\u{fffd}\"");
    assert!(excerpt(&[b'a'; 100_000]).len() < 100);
}

#[test]
fn an_output_replaces_its_file_only_when_finished() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.csv");
    fs::write(&path, "old").unwrap();
    for (finishes, expected) in [(false, "old"), (true, "new")] {
        let mut output = Output::create(&path, 1).unwrap();
        output.write(b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        if finishes {
            output.finish().unwrap()
        } else {
            drop(output)
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[cfg(unix)]
#[test]
fn an_output_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [link, file, plain] = ["link", "file", "plain"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    symlink("file", &link).unwrap();
    fs::write(&plain, "").unwrap();
    Output::create(&link, 1).unwrap().finish().unwrap();
    assert_eq!(mode(&file), mode(&plain));

    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
    Output::create(&link, 1).unwrap().finish().unwrap();
    assert!(link.is_symlink() && mode(&file) == 0o600);
}

#[test]
fn compressed_output_reads_back_and_does_not_depend_on_threads_or_writes() {
    let (folder, text) = (tempfile::tempdir().unwrap(), DATASET.repeat(5));
    for name in ["out.csv.gz", "out.csv.zst"] {
        let path = folder.path().join(name);
        let [one, other] = [(1, 1000), (2, 700_000)].map(|(threads, size)| {
            let mut output = Output::create(&path, threads).unwrap();
            text.as_bytes().chunks(size).for_each(|chunk| output.write(chunk).unwrap());
            output.finish().unwrap();
            fs::read(&path).unwrap()
        });
        assert!(one == other && one.len() < text.len() / 2 && read(one) == read(&text));
    }
}
