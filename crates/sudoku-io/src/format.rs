//! The formats that can be written, and the names that choose them.

use std::path::Path;

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// RFC 4180.
    Csv,
    /// The same with tabs.
    Tsv,
    /// An object on each line.
    JsonLines,
    /// An array of objects.
    Json,
    /// Parquet, compressed with snappy. It needs the `parquet` feature.
    Parquet,
    /// One NumPy array of grids. It needs the `arrow` feature.
    Npy,
    /// A NumPy array for each column. It needs the `arrow` feature.
    Npz,
    /// One grid on each line, and nothing else.
    Lines,
    /// Boxed grids, for people.
    Grid,
    /// A page to print, with the solutions at the end.
    Html,
}

/// Names that promise a format which is not written.
const FOREIGN: &[&str] = &[
    "7z",
    "arrow",
    "avro",
    "bz2",
    "db",
    "doc",
    "docx",
    "feather",
    "gif",
    "h5",
    "hdf5",
    "ipc",
    "jpeg",
    "jpg",
    "lz4",
    "mat",
    "ods",
    "odt",
    "orc",
    "pdf",
    "pickle",
    "pkl",
    "png",
    "pt",
    "pth",
    "rar",
    "safetensors",
    "sql",
    "sqlite",
    "svg",
    "tar",
    "tfrecord",
    "tgz",
    "toml",
    "xls",
    "xlsx",
    "xml",
    "xz",
    "yaml",
    "yml",
    "zip",
];

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Csv,
        Self::Tsv,
        Self::JsonLines,
        Self::Json,
        Self::Parquet,
        Self::Npy,
        Self::Npz,
        Self::Lines,
        Self::Grid,
        Self::Html,
    ];

    /// The lower-case name, which is also an extension that chooses it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::JsonLines => "jsonl",
            Self::Json => "json",
            Self::Parquet => "parquet",
            Self::Npy => "npy",
            Self::Npz => "npz",
            Self::Lines => "lines",
            Self::Grid => "grid",
            Self::Html => "html",
        }
    }

    /// The format that a file's name asks for, before any `.gz` or `.zst`.
    pub fn for_path(path: &Path) -> Result<Self, String> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = name.strip_suffix(".gz").or(name.strip_suffix(".zst")).unwrap_or(&name);
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        match extension {
            "htm" => Ok(Self::Html),
            "ndjson" => Ok(Self::JsonLines),
            "parq" | "pq" => Ok(Self::Parquet),
            _ if FOREIGN.contains(&extension) => {
                let names: Vec<_> =
                    Self::ALL.iter().map(|format| format!(".{}", format.name())).collect();
                Err(format!(
                    "the .{extension} format cannot be written; end the name in one of {}",
                    names.join(" ")
                ))
            }
            _ => Ok(Self::ALL
                .iter()
                .copied()
                .find(|format| format.name() == extension)
                .unwrap_or(Self::Csv)),
        }
    }
}
