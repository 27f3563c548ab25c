//! The self-test, its record, and what a card is then allowed.

use std::fs;
use std::sync::{Arc, Mutex};

use radeon_target::card::{Card, Record, SelfTest, Step, StepOutcome};
use test_support::{assert_has, pm4};

use crate::stand_in::StandIn;
use crate::stand_in::gpu::{CB_COLOR0_DIM, FETCH_BUFFERS, SQ_LSTMP_RING_SIZE};
use crate::{SCRATCH, store_seven};

fn run(card: &StandIn, retries: bool) -> Record {
    let test = SelfTest::new(card.driver(), &card.records()).unwrap();
    test.retry(retries).run(|_| ()).unwrap()
}

/// Each step that has not passed, with its outcome.
fn exceptions(record: &Record) -> String {
    let results = record
        .results()
        .iter()
        .filter(|it| it.outcome() != StepOutcome::Passed);
    Vec::from_iter(results.map(|it| format!("{} {}", it.step().name(), it.outcome().name())))
        .join(", ")
}

fn passes_and_is_on_disk_before_each_launch(chip: &str, steps: usize) {
    let (card, last_lines) = (StandIn::untested(chip), Arc::new(Mutex::new(Vec::new())));
    let (path, seen) = (card.record(), last_lines.clone());
    card.state().tamper = Some(Box::new(move |_| {
        let text = fs::read_to_string(&path).unwrap();
        seen.lock()
            .unwrap()
            .push(text.lines().last().unwrap().to_owned());
    }));
    let record = run(&card, false);
    assert_eq!(
        (&*exceptions(&record), record.results().len()),
        ("", steps),
        "{record}"
    );
    let launched = record.results()[1..]
        .iter()
        .map(|it| format!("{}: started", it.step().name()));
    assert_eq!(*last_lines.lock().unwrap(), Vec::from_iter(launched));
    assert_eq!(
        fs::read_to_string(card.record()).unwrap(),
        record.to_string()
    );
    assert_eq!(card.records().read_dir().unwrap().count(), 1);

    // The step `bounds` reads and writes out of bounds, once each.
    assert_eq!(std::mem::take(&mut card.state().faults).len(), 2);
    assert_eq!(store_seven(&card, SCRATCH), Ok(vec![7, 2]));
    card.assert_content();
}

#[test]
fn cedar_passes() {
    passes_and_is_on_disk_before_each_launch("cedar", 28);
}

#[test]
fn cypress_passes() {
    passes_and_is_on_disk_before_each_launch("cypress", 30);
}

#[test]
fn barts_passes() {
    passes_and_is_on_disk_before_each_launch("barts", 28);
}

#[test]
fn cayman_passes() {
    passes_and_is_on_disk_before_each_launch("cayman", 30);
}

#[test]
fn a_card_whose_stores_never_arrive_stops_at_the_first_and_gets_no_kernel() {
    let card = StandIn::untested("cypress");
    card.state().tamper = Some(Box::new(|words| {
        pm4::remove(words, |it| {
            it.body == [0x16] || it.opcode == pm4::SURFACE_SYNC && it.body[0] & 0x40 != 0
        })
    }));
    let record = run(&card, false);
    assert!(exceptions(&record).starts_with("store failed, loads skipped, branches skipped"));
    assert_has(
        &record.to_string(),
        &["store: failed: word 3 of `out` is 0x00000000, and the simulator has 0x5a"],
    );
    assert_eq!(card.state().launches, 2);
    let refusal = Card::new(card.driver(), &card.records()).unwrap_err();
    assert_has(&refusal.to_string(), &["the step `store`", "which failed"]);
}

#[test]
fn each_flaw_of_a_card_fails_its_own_steps() {
    let card = StandIn::untested("cedar");
    card.state().skew = 3;
    card.state().tamper = Some(Box::new(|words| {
        // It caches every read of the pool, and lets a store pass the end of the bound part.
        pm4::change(words, FETCH_BUFFERS + 32 + 12, |flags| flags & !4);
        pm4::change(words, CB_COLOR0_DIM, |last| last | 0x3ff);
    }));
    assert_eq!(
        exceptions(&run(&card, false)),
        "uncached_reads failed, bounds failed, reciprocals failed, logarithms failed, \
         half_rounding failed, float_to_int failed"
    );
    assert_eq!(store_seven(&card, ""), Ok(vec![7, 2]));
    for (more, step) in [
        (".needs uncached_reads", "`uncached_reads`"),
        (" 2 t: RECIP_IEEE R2.x, 1.0", "`reciprocals`"),
    ] {
        assert_has(
            &store_seven(&card, more).unwrap_err().to_string(),
            &["has not passed", step],
        );
    }
}

#[test]
fn a_step_that_hangs_ends_the_run_and_is_left_out_of_the_next() {
    let card = StandIn::untested("cedar");
    card.state().tamper = Some(Box::new(|words| {
        pm4::change(words, SQ_LSTMP_RING_SIZE, |it| it / 2)
    }));
    let record = run(&card, false);
    assert_eq!(
        (&*exceptions(&record), record.results().len()),
        ("scratch_ring hung", 10)
    );
    assert_has(
        &record.to_string(),
        &["scratch_ring: hung: Linux has reset the card"],
    );

    // As if the machine had also frozen in another step.
    let text = record
        .to_string()
        .replace("barriers: passed", "barriers: started");
    fs::write(card.record(), text).unwrap();
    assert_eq!(
        exceptions(&run(&card, false)),
        "barriers hung, uncached_reads skipped, scratch_ring hung, scratch_order skipped, local_compare skipped"
    );
    assert_eq!(card.state().complaints.len(), 1);
    assert_has(
        &store_seven(&card, SCRATCH).unwrap_err().to_string(),
        &["`scratch_ring`", "which hung"],
    );
    assert_eq!(exceptions(&run(&card, true)), "scratch_ring hung");
}

#[test]
fn a_kernel_is_refused_by_what_its_code_uses() {
    let returning = ".needs return_buffer\nMEM_RAT ADD_RTN RAT0, R1.xyzw, R1 TYPE(WRITE_IND)";
    for (step, more) in [
        ("barriers", " 2 x: GROUP_BARRIER"),
        ("atomics", returning),
        ("return_buffer", returning),
        ("return_index", returning),
        ("scratch_ring", SCRATCH),
        ("int_to_float", " 2 t: INT_TO_FLT R2.x, R0.x"),
        (
            "doubles",
            " 2 x: ADD_64 R2.x, R0.x, R0.x\n y: ADD_64 R2.y, R0.x, R0.x",
        ),
    ] {
        let card = StandIn::failing("cypress", &[step]);
        assert_has(
            &store_seven(&card, more).unwrap_err().to_string(),
            &[&format!("the step `{step}`")],
        );
        assert_eq!(card.state().launches, 0);
        assert_eq!(store_seven(&card, ""), Ok(vec![7, 2]));
    }
}

#[test]
fn a_damaged_record_opens_no_card() {
    let card = StandIn::tested("cypress");
    let text = fs::read_to_string(card.record()).unwrap();
    for (damaged, reason) in [
        (
            String::new(),
            "no line that starts with `radeon-target self-test:`",
        ),
        (
            text.replace("version 1", "version 2"),
            "`version 2`, and this release reads version 1",
        ),
        (text.replace("card: 1002:", "card: 1002:x"), "no PCI id"),
        (
            text.replace("card: 1002:6", "card: 1002:7"),
            "it is of the card 1002:7",
        ),
        (text.replace("empty:", "emty:"), "line 6 names no step"),
        (
            text.replace("copy: passed", "copy: pass"),
            "line 5 has no outcome",
        ),
        (text.clone() + "copy: failed", "repeats the step `copy`"),
        (
            text[..text.find("loads").unwrap()].into(),
            "`loads` of its self-test, which was not reached",
        ),
        ("\0".into(), "NUL"),
        (" ".repeat(2 << 20), "larger than"),
    ] {
        fs::write(card.record(), damaged).unwrap();
        assert_has(
            &Card::new(card.driver(), &card.records())
                .unwrap_err()
                .to_string(),
            &[reason],
        );
    }
}

#[test]
fn nothing_is_tried_that_cannot_be_written_down_first() {
    let card = StandIn::untested("cypress");
    let test = SelfTest::new(card.driver(), &card.records()).unwrap();
    fs::write(card.records(), "").unwrap();
    assert_has(
        &test.run(|_| ()).unwrap_err().to_string(),
        &["cannot write it"],
    );
    assert_eq!(card.state().submissions, 0);
}

#[test]
fn the_manual_lists_each_step_in_order() {
    let manual = fs::read_to_string(test_support::path("docs/cards.md")).unwrap();
    let mut rest = &manual[..];
    for step in Step::all() {
        let row = format!("| `{}` | {} |", step.name(), step.description());
        rest = rest
            .split_once(&row)
            .unwrap_or_else(|| panic!("no {row}"))
            .1;
    }
}
