//! `radeon-target self-test`, and opening the card that `--card` names.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use radeon_target::card::{Card, CardError, SelfTest, StepOutcome, open_node};
use radeon_target::report::SelfTestReport;
use radeon_target::simulate::Device;

use crate::devices::Targets;
use crate::failure::Exit;
use crate::{Context, Failure, output};

#[derive(clap::Args)]
pub struct SelfTestArgs {
    /// The card's render node, such as /dev/dri/renderD128
    #[arg(long, value_name = "NODE")]
    card: PathBuf,

    /// Also try the steps at which the card has hung before
    #[arg(long)]
    retry: bool,
}

pub fn self_test(args: SelfTestArgs, context: &Context) -> Result<(), Failure> {
    output::warn(
        "a failure can hang the display, or the whole machine: save your work first. \
         The authors have tried this on no card.",
    );
    let (node, records) = (&args.card, records(context)?);
    let test = open_node(node).and_then(|driver| SelfTest::new(driver, records));
    let test = test
        .map_err(|error| refusal(node, &error))?
        .retry(args.retry);
    let path = test.path().to_owned();
    errln!(
        "The card is {}. Each step is written to {} first.",
        test.chip(),
        path.display()
    );
    if io::stdin().is_terminal() {
        errln!("Press Enter to start, or Ctrl-C to leave the card alone.");
        if io::stdin()
            .read_line(&mut String::new())
            .is_ok_and(|read| read == 0)
        {
            return Err(Failure::refused("the self-test was not started"));
        }
    }
    let record = test.run(|step| errln!("trying {}: {}", step.name(), step.description()));
    let record = record.map_err(|error| refusal(node, &error))?;
    output::report(&SelfTestReport::new(&record, &path), context)?;

    let (results, is_passed) = (record.results(), |it| it == StepOutcome::Passed);
    let passed = results.iter().filter(|it| is_passed(it.outcome())).count();
    errln!(
        "{passed} of {} steps passed. Please send this report to the authors, with the end of `dmesg`.",
        results.len()
    );
    if results.iter().any(|it| it.outcome() == StepOutcome::Hung) {
        errln!("Another run leaves out the steps that hung, unless it has `--retry`.");
    }
    match passed == results.len() {
        true => Ok(()),
        false => Err(Failure::reported(Exit::Refused)),
    }
}

/// The card at `node`, with the features of `targets`. A device that they name must be its chip.
pub fn open(node: &Path, targets: &Targets, context: &Context) -> Result<Card, Failure> {
    let (records, refused) = (records(context)?, |error| refusal(node, &error));
    let mut card = open_node(node)
        .and_then(|it| Card::new(it, records))
        .map_err(refused)?;
    let chip = crate::devices::chip(card.subtarget());
    for subtarget in targets.all_or(chip, context)? {
        card.set_subtarget(&subtarget).map_err(refused)?;
    }
    Ok(card)
}

fn records(context: &Context) -> Result<&Path, Failure> {
    context
        .environment
        .self_test_records()
        .map_err(Failure::refused)
}

fn refusal(node: &Path, error: &CardError) -> Failure {
    let node = node.display();
    match error {
        CardError::Untested(_) | CardError::NotPassed { .. } => Failure::refused(format_args!(
            "{node}: {error}\n  help: `radeon-target self-test --card {node}` tests it"
        )),
        CardError::Record { .. } => Failure::refused(error),
        _ => Failure::refused(format_args!("{node}: {error}")),
    }
}
