//! The time of an empty launch and the wait for it, beside PoCL's.

use std::process::Command;

use test_support::driver::{DEVICES, Home, run};

/// The least of five runs, in microseconds, for each size of buffer.
fn times(command: &mut Command) -> Vec<(String, f64)> {
    command.arg("time_empty_launches");
    let mut best: Vec<(String, f64)> = Vec::new();
    for _ in 0..5 {
        for (index, line) in run(command).assert_success().stdout.lines().enumerate() {
            let (size, time) = line.split_once(' ').unwrap();
            let time = time.parse().unwrap();
            match best.get_mut(index) {
                Some((_, least)) => *least = least.min(time),
                None => best.push((size.into(), time)),
            }
        }
    }
    best
}

fn main() {
    let home = Home::default();
    let host = home.host("process");
    let pocl = times(&mut home.on_pocl(&host));
    for device in DEVICES {
        for ((size, ours), (_, theirs)) in
            times(&mut home.exec(device, &[], &host)).iter().zip(&pocl)
        {
            let ratio = ours / theirs;
            println!(
                "{device}, a buffer of {size} bytes: {ours:.1} µs, PoCL {theirs:.1} µs, ratio {ratio:.2}"
            );
        }
    }
}
