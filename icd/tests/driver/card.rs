//! The driver on a card, with the stand-in of `tests/card` in Linux's place.

#[allow(dead_code)]
#[path = "../../../tests/card/stand_in/mod.rs"]
mod stand_in;

use std::ffi::OsStr;
use std::process::Command;

use stand_in::StandIn;
use test_support::assert_has;
use test_support::driver::{Home, PRODUCTS, run};

fn exec(home: &Home, card: &StandIn, program: impl AsRef<OsStr>) -> Command {
    let mut command = home.command(PRODUCTS.join("radeon-target"));
    card.offer_to(&mut command)
        .args(["exec", "--card"])
        .arg(card.node());
    command.arg("--").arg(program);
    command
}

#[test]
fn programs_run_on_a_card() {
    let home = Home::default();
    let host = home.host("memory");
    for card in ["cypress", "cayman"].map(StandIn::tested) {
        for case in [
            "overlapping_arguments",
            "only_null_is_null",
            "host_pointers_at_any_alignment",
            "images_over_pitched_memory_and_buffers",
        ] {
            card.state().launches = 0;
            assert_eq!(
                run(exec(&home, &card, &host).arg(case))
                    .assert_success()
                    .stderr,
                ""
            );
            assert!(card.state().launches > 0, "{case}");
        }
        card.assert_content();
    }
}

#[test]
fn a_card_is_listed_only_if_it_is_named_and_has_passed() {
    let home = Home::default();
    let list = |card: &StandIn, is_named: bool| {
        let mut clinfo = home.command("clinfo");
        card.offer_to(&mut clinfo)
            .arg("--list")
            .env("OCL_ICD_VENDORS", PRODUCTS.join("libradeon_target_icd.so"))
            .env("RADEON_TARGET_SIMULATE", "tahiti")
            .envs(is_named.then(|| ("RADEON_TARGET_CARD", card.node())));
        run(&mut clinfo)
    };
    let card = StandIn::tested("barts");
    assert!(!list(&card, false).stdout.contains("barts") && card.state().objects.is_empty());
    assert_has(&list(&card, true).stdout, &["#0: tahiti (", "#1: barts\n"]);

    let refused = list(&StandIn::failing("barts", &["store"]), true);
    assert_has(&refused.stderr, &["RADEON_TARGET_CARD", "the step `store`"]);
    assert!(!refused.stdout.contains("Device"));
}
