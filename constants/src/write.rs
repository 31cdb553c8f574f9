//! Writes TOML that is easy to read, with long arrays wrapped and addresses in hex.

use toml::{Table, Value};
use toml_writer::ToTomlKey;

const LINE_WIDTH: usize = 116;

pub(crate) fn document(file: &Table) -> String {
    let mut text = String::new();
    write_table(&mut text, "", file);
    text
}

fn write_table(text: &mut String, path: &str, table: &Table) {
    let (nested, plain): (Vec<_>, Vec<_>) = table.iter().partition(|(_, value)| !tables_in(value).is_empty());
    for (key, value) in plain {
        *text += &assignment(key, value);
    }
    for (key, value) in nested {
        let path = format!("{path}{}", key.to_toml_key());
        for inner in tables_in(value) {
            *text += &if value.is_array() { format!("\n[[{path}]]\n") } else { format!("\n[{path}]\n") };
            write_table(text, &format!("{path}."), inner);
        }
    }
}

fn tables_in(value: &Value) -> Vec<&Table> {
    match value {
        Value::Array(items) => items.iter().filter_map(Value::as_table).collect(),
        _ => value.as_table().into_iter().collect(),
    }
}

fn assignment(key: &str, value: &Value) -> String {
    let line = format!("{} = {value}\n", key.to_toml_key());
    match value {
        Value::Integer(number) if matches!(key, "address" | "file_offset") => format!("{key} = {number:#x}\n"),
        Value::Array(items) if line.len() > LINE_WIDTH => format!("{} = [\n{}]\n", key.to_toml_key(), wrapped(items)),
        _ => line,
    }
}

fn wrapped(items: &[Value]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items.iter().map(|item| format!(" {item},")) {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() <= LINE_WIDTH => *line += &item,
            _ => lines.push(format!(" {item}")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
