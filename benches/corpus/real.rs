//! Real programs from Debian's packages, each compiled alone so that it can be timed.

use std::fmt::Write;
use std::time::{Duration, Instant};

use test_support::{apps, source};

use super::{Emit, Rivals, Tally, refusal};

const DEVICES: [&str; 3] = ["cypress", "cayman", "tahiti"];

/// Prints the table of docs/validation.md. Returns whether a program was lost or ended in a fault.
pub fn compare(devices: &[String], part: &str) -> bool {
    let names = apps::names().filter(|name| name.contains(part));
    let programs: Vec<_> = names.map(apps::app).collect();
    println!(
        "| device | of {} real programs: ours | stock | stock crashes | our slowest | refusals by cause |",
        programs.len()
    );
    println!("|---|--:|--:|--:|---|---|");
    let defaults = DEVICES.map(String::from);
    let devices = if devices.is_empty() {
        &defaults
    } else {
        devices
    };
    let mut failed = false;
    for device in devices {
        let (tally, (time, slowest)) = measure(device, &programs);
        let [[_, ours], [_, stock]] = tally.compiled;
        println!(
            "| {device} | {ours} | {stock} | {} | {slowest}, {time:.1?} | {} |",
            tally.stock_crashes,
            tally.causes()
        );
        failed |= tally.lost + tally.faults > 0;
    }
    failed
}

/// The tally, and the program that takes us longest.
fn measure<'a>(device: &str, programs: &'a [apps::App]) -> (Tally, (Duration, &'a str)) {
    let rivals = Rivals::new(device);
    let (mut tally, mut lines) = (Tally::default(), String::new());
    let mut slowest = (Duration::ZERO, "");
    for program in programs {
        let start = Instant::now();
        let ours = (rivals.ours).compile(&source!(program), &rivals.subtarget, Emit::Object);
        let time = start.elapsed();
        slowest = slowest.max((time, &program.name));

        let kept = rivals.kept.join(format!("{}.o", program.name));
        let outcome = (rivals.stock).compile_once(&program.source, &program.options, &kept);
        let stock_compiles = tally.count(ours.is_ok(), outcome, false);
        let note = match ours {
            Ok(_) => "ok".into(),
            Err(error) => refusal(&mut tally, &error, stock_compiles),
        };
        writeln!(lines, "{}\t{:.1}\t{note}", program.name, time.as_secs_f64()).unwrap();
    }
    std::fs::write(rivals.directory.join(format!("{device}.real.tsv")), lines).unwrap();
    (tally, slowest)
}
