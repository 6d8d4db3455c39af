//! The techniques that look for a fixed pattern, a module for each family.

pub(crate) mod aligned;
pub(crate) mod bug;
pub(crate) mod fish;
pub(crate) mod intersections;
mod locked;
pub(crate) mod loops;
pub(crate) mod sets;
pub(crate) mod singles;
pub(crate) mod wings;
