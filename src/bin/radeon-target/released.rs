//! Holds the command's flags and JSON keys to those of the last release, which `api/` lists.

use std::collections::BTreeSet;
use std::path::Path;

use clap::CommandFactory;
use serde_json::Value;

/// Fails for each released line that `now` lacks.
fn keep(list: &str, now: BTreeSet<String>) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("api").join(list);
    if std::env::var_os("RECORD_API").is_some() {
        let text: String = now.iter().map(|line| format!("{line}\n")).collect();
        std::fs::write(&path, text).unwrap();
    }
    let released = std::fs::read_to_string(path).unwrap();
    let released: Vec<_> = released.lines().collect();
    assert!(released.len() > 100, "{list} is cut short");
    let lost: Vec<_> = released.iter().filter(|&&it| !now.contains(it)).collect();
    assert!(lost.is_empty(), "gone or changed: {lost:#?}");
}

#[test]
fn flags_stay() {
    let mut command = crate::Cli::command();
    command.build();
    let mut lines = BTreeSet::new();
    for subcommand in command.get_subcommands() {
        let name = subcommand.get_name();
        lines.insert(name.to_owned());
        for argument in subcommand.get_arguments() {
            let aliases = argument.get_all_aliases().into_iter().flatten();
            let long = argument.get_long().into_iter().chain(aliases);
            let spellings = long
                .map(|long| format!("--{long}"))
                .chain(argument.get_short().map(|short| format!("-{short}")))
                .chain(argument.get_index().map(|index| format!("#{index}")));
            let mut facts = vec![format!("does {:?}", argument.get_action())];
            facts.extend((!argument.is_required_set()).then(|| "is optional".into()));
            let delimiter = argument.get_value_delimiter();
            facts.extend(delimiter.map(|mark| format!("splits at {mark}")));
            let defaults = argument.get_default_values().iter();
            facts.extend(defaults.map(|value| format!("defaults to {}", value.display())));
            let values = argument.get_possible_values();
            facts.extend(values.iter().map(|it| format!("takes {}", it.get_name())));
            for spelling in spellings {
                lines.extend(facts.iter().map(|fact| format!("{name} {spelling} {fact}")));
            }
        }
    }
    keep("flags.txt", lines);
}

#[test]
fn json_keys_stay() {
    let mut lines = BTreeSet::new();
    for (name, schema) in crate::schema::all() {
        describe(&schema, &schema, &name, &mut lines);
    }
    keep("json.txt", lines);
}

/// A line for the type of each key under `path`, and for each value of an enum.
fn describe(root: &Value, schema: &Value, path: &str, lines: &mut BTreeSet<String>) {
    let items = |key: &str| schema[key].as_array().into_iter().flatten();
    if let Some(reference) = schema["$ref"].as_str() {
        describe(root, root.pointer(&reference[1..]).unwrap(), path, lines);
    }
    for choice in items("anyOf").chain(items("oneOf")) {
        describe(root, choice, path, lines);
    }
    if let Some(kind) = schema.get("type") {
        lines.insert(format!("{path} is {kind}"));
    }
    for value in items("enum").chain(schema.get("const")) {
        lines.insert(format!("{path} may be {value}"));
    }
    for (key, member) in schema["properties"].as_object().into_iter().flatten() {
        describe(root, member, &format!("{path}.{key}"), lines);
    }
    for (key, step) in [("items", "[]"), ("additionalProperties", ".*")] {
        if let Some(member) = schema.get(key) {
            describe(root, member, &format!("{path}{step}"), lines);
        }
    }
}
