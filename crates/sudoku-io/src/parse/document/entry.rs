//! One row of a JSON document, gathered from several places in it.

use std::ops::Range;

use crate::parse::held::is_tuple;
use crate::split::json::{Member, members, push_on_one_line, push_string};

pub(super) struct Entry {
    pub value: Range<usize>,
    /// Its key in its own collection.
    pub key: Option<Vec<u8>>,
    /// The keys of the collections round it, the innermost first.
    pub labels: Vec<Vec<u8>>,
    /// The name of `value`, if it is no object, or the names of its items.
    pub names: Vec<Vec<u8>>,
    /// Its values in the collections beside its own.
    pub columns: Vec<Member>,
}

impl Entry {
    pub fn new(value: Range<usize>) -> Self {
        Self { value, key: None, labels: Vec::new(), names: Vec::new(), columns: Vec::new() }
    }

    /// Appends it as an object on one line.
    pub fn write(&self, text: &[u8], out: &mut Vec<u8>) {
        out.push(b'{');
        for (depth, label) in (1..).zip(self.labels.iter().rev()) {
            let name = if depth == 1 { "key".into() } else { format!("key_{depth}") };
            push_key(name.as_bytes(), out);
            push_string(label, out);
        }
        for (name, value) in self.own_members(text).iter().chain(&self.columns) {
            push_key(name, out);
            push_on_one_line(&text[value.clone()], out);
        }
        out.extend_from_slice(b"}\n");
    }

    fn own_members(&self, text: &[u8]) -> Vec<Member> {
        let value = self.value.clone();
        if text[value.start] == b'{' {
            return members(text, value);
        } else if !is_tuple(text, value.clone()) {
            return vec![(self.names.first().map_or(b"puzzle".into(), Vec::clone), value)];
        }
        let mut items = members(text, value);
        let has_names = self.names.len() == items.len();
        for (index, (name, _)) in items.iter_mut().enumerate() {
            *name = if has_names { self.names[index].clone() } else { index.to_string().into() };
        }
        items
    }
}

/// No value ends in `{`, so that is the start of the object.
fn push_key(key: &[u8], out: &mut Vec<u8>) {
    if out.last() != Some(&b'{') {
        out.push(b',');
    }
    push_string(key, out);
    out.push(b':');
}
