//! What `bench` and `compare` are made of. `docs/benchmarking.md` gives the method.

pub mod copies;
pub mod dataset;
pub mod export;
pub mod measure;
pub mod paired;
pub mod process;
pub mod report;
pub mod saved;
pub mod statistics;
pub mod verdict;
