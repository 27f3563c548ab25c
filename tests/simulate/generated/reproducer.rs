//! A case as a file that the command can run.

use super::case::Case;
use super::print::joined;
use super::syntax::{Data, Passed};

/// The header that runs `case` at this `-O` level, when it stands before a program with its kernel.
/// It is one for `test` if that format can state the arguments, and else a comment with a `run` command.
pub fn header(case: &Case, level: &str) -> String {
    test_header(case, level).unwrap_or_else(|| run_header(case, level))
}

fn buffer(data: &Data) -> String {
    format!(
        "buffer {}[{}] {}",
        data.ty,
        data.values().count(),
        joined(data.values(), " ")
    )
}

fn test_header(case: &Case, level: &str) -> Option<String> {
    let (name, grid) = (&case.kernel.name, case.kernel.grid);
    let mut lines = Vec::new();
    for (index, parameter) in case.kernel.parameters.iter().enumerate() {
        let argument = match &parameter.passed {
            Passed::Value(ty, data) => format!("{ty} {}", joined(data.values(), " ")),
            Passed::Shared(data) | Passed::Rows(_, data) => buffer(data),
            Passed::Local(bytes) => format!("buffer uchar[{bytes}] NULL"),
            Passed::Counters => buffer(&grid.counters()),
            Passed::Struct(_) | Passed::Same(_) => return None,
        };
        lines.push(format!("arg_in: {index} {argument}"));
    }
    lines.extend(
        case.expected
            .iter()
            .map(|(index, data)| format!("arg_out: {index} {}", buffer(data))),
    );
    Some(format!(
        "/*!
[config]
kernel_name: {name}
build_options: -w -O{level}
[test]
global_size: {} 0 0
local_size: {} 0 0
{}
!*/
",
        grid.items(),
        grid.group_size,
        lines.join("\n"),
    ))
}

fn run_header(case: &Case, level: &str) -> String {
    let (name, grid) = (&case.kernel.name, case.kernel.grid);
    let buffer = |data: &Data| format!("{}[]={}", data.ty, joined(data.values(), ","));
    let arguments = case.kernel.parameters.iter().map(|it| match &it.passed {
        Passed::Value(ty, data) => format!("{ty}={}", joined(data.values(), ",")),
        Passed::Struct(data) => format!("struct:{}={}", data.ty, joined(data.values(), ",")),
        Passed::Shared(data) | Passed::Rows(_, data) => buffer(data),
        Passed::Same(index) => format!("same:{index}"),
        Passed::Local(bytes) => format!("local:{bytes}"),
        Passed::Counters => buffer(&grid.counters()),
    });
    let expected = case.expected.iter().map(|(index, data)| {
        format!(
            "{index}: {}[{}] = {}",
            data.ty,
            data.values().count(),
            joined(data.values(), " ")
        )
    });
    format!(
        "/*
radeon-target run \"$FILE\" -d \"$DEVICE\" -O{level} -k {name} --global-size {} --group-size {} {}

The right results:
{}
*/
",
        grid.items(),
        grid.group_size,
        joined(arguments.map(|it| format!("-a '{it}'")), " "),
        joined(expected, "\n"),
    )
}
