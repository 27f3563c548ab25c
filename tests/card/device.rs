//! A card as a device.

use std::io::ErrorKind;

use radeon_target::abi::{BufferSlot, NdRange};
use radeon_target::card::{Card, CardError};
use radeon_target::emulate::{Argument, Launch};
use radeon_target::simulate::{
    BufferKind, Device, DeviceError, Dispatch, HostMemory, LoadedProgram,
};
use test_support::{assert_has, pm4};

use crate::stand_in::{StandIn, State};
use crate::{SCRATCH, assemble, store_seven};

#[test]
fn a_card_that_cannot_be_driven_is_refused_before_any_work() {
    let refusal = |chip, change: fn(&mut State)| {
        let card = StandIn::tested(chip);
        change(&mut card.state());
        let error = Card::new(card.driver(), &card.records()).unwrap_err();
        assert_eq!(card.state().submissions, 0);
        error.to_string()
    };
    assert_has(
        &refusal("cypress", |it| it.name = "amdgpu"),
        &["its driver is `amdgpu`"],
    );
    assert_has(
        &refusal("tahiti", |_| ()),
        &["tahiti, a GCN chip", "rusticl"],
    );
    assert_has(&refusal("rv770", |_| ()), &["rv770, of R700"]);
    assert_has(
        &refusal("cypress", |it| it.pci_id = 0x7146),
        &["unknown chip 1002:7146"],
    );
    assert_has(
        &refusal("cypress", |it| it.version = [2, 42]),
        &["Linux 4.2"],
    );
    assert_has(
        &refusal("cypress", |it| it.is_accelerated = false),
        &["firmware"],
    );
    assert_has(
        &refusal("cedar", |it| it.engines = 2),
        &["counts 2 shader engines"],
    );
    assert_has(
        &refusal("cypress", |it| it.pci_id = 0x6899),
        &["no self-test"],
    );
}

#[test]
fn buffers_start_as_zeros_and_keep_their_bytes_as_the_pool_grows() {
    let stand_in = StandIn::tested("barts");
    let (mut card, mut random) = (stand_in.card(), fastrand::Rng::with_seed(1));
    let mut live = Vec::new();
    for _ in 0..60 {
        let size = [0, 1, 4097, 70_000, (1 << 20) + 3][random.usize(..5)];
        let kind = [BufferKind::Global, BufferKind::Global, BufferKind::Data][random.usize(..3)];
        let (buffer, mut bytes) = (
            card.allocate("it", kind, size as u64).unwrap(),
            vec![0; size],
        );
        let start = random.usize(..=size);
        bytes[start..].fill(random.u8(1..));
        card.write(buffer, start as u64, &bytes[start..]).unwrap();
        assert_ne!(card.address(buffer), Ok(0));
        live.push((buffer, bytes));
        if random.bool() {
            card.free(live.swap_remove(random.usize(..live.len())).0)
                .unwrap();
        }
    }
    for (buffer, bytes) in live {
        let mut found = vec![1; bytes.len()];
        card.read(buffer, 0, &mut found).unwrap();
        assert!(found == bytes);
        let overrun = card.write(buffer, 1, &bytes);
        assert!(matches!(overrun, Err(DeviceError::OutOfRange { .. })));
        card.free(buffer).unwrap();
        assert_eq!(card.free(buffer), Err(DeviceError::UnknownBuffer));
    }
    // The staging buffer and the pool.
    assert_eq!(stand_in.state().objects.len(), 2);
    stand_in.assert_content();
}

#[test]
fn a_card_without_room_says_so_and_goes_on() {
    let stand_in = StandIn::tested("cayman");
    stand_in.state().capacity = 2 << 20;
    let mut card = stand_in.card();
    for size in [2 << 20, 1 << 33, u64::MAX] {
        let refusal = card.allocate("it", BufferKind::Global, size);
        assert!(matches!(refusal, Err(DeviceError::OutOfMemory { .. })));
    }
    card.allocate("it", BufferKind::Global, 1 << 20).unwrap();
    let refusal = store_seven(&stand_in, ".scratch 1024").unwrap_err();
    assert_has(
        &refusal.to_string(),
        &["no room for the scratch ring", "33554432"],
    );
    assert_eq!(store_seven(&stand_in, SCRATCH), Ok(vec![7, 2]));
}

#[test]
fn of_attached_memory_only_what_a_launch_changes_comes_back() {
    let stand_in = StandIn::tested("cypress");
    let (mut card, memory) = (stand_in.card(), HostMemory::zeroed(12).unwrap());
    let buffer = card.attach("it", &memory).unwrap();
    let program = LoadedProgram::load(&mut card, &assemble(stand_in.chip, "")).unwrap();
    memory.write(0, &[1; 12]).unwrap();
    // As another thread might, while the kernel runs.
    let shared = memory.clone();
    stand_in.state().tamper = Some(Box::new(move |_| shared.write(8, &[9]).unwrap()));
    program
        .launch(
            &mut card,
            &Launch::new(&[1]).argument(Argument::at(buffer, 4)),
        )
        .unwrap();
    let mut bytes = [0; 12];
    memory.read(0, &mut bytes).unwrap();
    assert_eq!(bytes, [1, 1, 1, 1, 7, 0, 0, 0, 9, 1, 1, 1]);
}

#[test]
fn every_changed_word_of_attached_memory_comes_back() {
    let stand_in = StandIn::tested("cypress");
    let (mut card, memory) = (stand_in.card(), HostMemory::zeroed(4 * 64).unwrap());
    let buffer = card.attach("it", &memory).unwrap();
    // Each work-item stores 7 in its own word, which some have already.
    let more = " 2 x: ADD_INT R1.x, R1.x, R1.y";
    let object = assemble(stand_in.chip, more);
    let program = LoadedProgram::load(&mut card, &object).unwrap();
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..8 {
        let words = [0; 64].map(|_| [7u32, random.u32(..)][random.usize(..2)].to_le_bytes());
        memory.write(0, words.as_flattened()).unwrap();
        let launch = Launch::new(&[1, 64])
            .group_size(&[1, 1])
            .argument(buffer.into());
        program.launch(&mut card, &launch).unwrap();
        let mut bytes = [0; 4 * 64];
        memory.read(0, &mut bytes).unwrap();
        assert_eq!(bytes[..], 7u32.to_le_bytes().repeat(64));
    }
}

#[test]
fn code_that_could_hang_or_reach_what_is_not_its_own_is_never_submitted() {
    let card = StandIn::tested("cypress");
    let fetch = |rest| format!("TC BARRIER\n FETCH R2.x___, R1.x FORMAT(FMT_32) {rest}");
    for (more, reason) in [
        ("POP POP_COUNT(1) BARRIER".into(), "does not verify"),
        (".registers 1".into(), "does not verify"),
        (fetch("BUFFER(7)"), "fetch_buffer 7"),
        (fetch("BUFFER(4)"), "fetch_buffer 4"),
        (fetch("BUFFER(1) RESOURCE_INDEX(1)"), "chosen at run time"),
        (
            "ALU BARRIER\n x: MOV R2.x, CB1[0].x".into(),
            "constant_buffer 1",
        ),
        (
            "MEM_RAT ADD RAT3, R0.xyzw, R1 TYPE(WRITE_IND)".into(),
            "rat 3",
        ),
        (
            "MEM_RAT ADD_RTN RAT0, R0.xyzw, R1 TYPE(WRITE_IND)".into(),
            "a return buffer",
        ),
        (
            "MEM_WR_SCRATCH R0.x___ ELEM_SIZE(3)".into(),
            "16 bytes of scratch",
        ),
        (
            ".scratch 16\nMEM_WR_SCRATCH R0.x___, R1 ELEM_SIZE(3) ARRAY_SIZE(1) TYPE(WRITE_IND)"
                .into(),
            "32 bytes",
        ),
        ("MEM_EXPORT R0.x___".into(), "scatter buffer"),
        ("HALT".into(), "waits for the driver"),
        ("EXPORT_DONE PIXEL[0], R0".into(), "for graphics"),
    ] {
        assert_has(
            &store_seven(&card, &more).unwrap_err().to_string(),
            &[reason],
        );
    }
    assert_eq!(card.state().launches, 0);
}

#[test]
fn a_dispatch_made_by_hand_must_be_bound_within_its_buffers() {
    let stand_in = StandIn::tested("cypress");
    let (mut card, chip) = (stand_in.card(), stand_in.chip);
    let mut place = |kind, bytes: &[u8]| {
        let buffer = card.allocate("it", kind, 256).unwrap();
        card.write(buffer, 0, bytes).unwrap();
        let start = card.address(buffer).unwrap();
        (buffer, start..start + 256)
    };
    let (result, pointer) = place(BufferKind::Global, &[]);
    let (_, code) = place(BufferKind::ReadOnly, assemble(chip, "").kernels()[0].code());
    let (_, arguments) = place(
        BufferKind::ReadOnly,
        &(pointer.start as u32).to_le_bytes().repeat(10),
    );
    let bound = |pool: std::ops::Range<u64>| {
        Dispatch::new("k", chip, code.start, NdRange::new(&[1], &[1]).unwrap())
            .register(0x288d4, 2)
            .bind(BufferSlot::ConstantBuffer, 0, arguments.clone(), 16)
            .bind(BufferSlot::FetchBuffer, 2, code.clone(), 1)
            .bind(BufferSlot::Rat, 0, pool, 4)
    };
    let pool = card.global_pool();
    for (dispatch, reason) in [
        (bound(0..pool.end + 4), "`global_pool` is not bound"),
        (bound(pointer), "`global_pool` is not bound"),
        (
            bound(pool.clone()).bind(BufferSlot::FetchBuffer, 2, code.start..code.end + 4, 1),
            "`code` is not",
        ),
        (
            bound(pool.clone()).bind(BufferSlot::Rat, 1, pool.clone(), 4),
            "rat 1 is not bound as",
        ),
        (bound(pool.clone()).register(0x9010, 1), "register 0x9010"),
    ] {
        assert_has(&card.submit(&dispatch).unwrap_err().to_string(), &[reason]);
    }
    assert_eq!(stand_in.state().launches, 0);
    card.submit(&bound(pool)).unwrap();
    let mut word = [0; 4];
    card.read(result, 0, &mut word).unwrap();
    assert_eq!(word, [7, 0, 0, 0]);
}

#[test]
fn all_work_stops_once_the_card_has_been_reset_or_has_hung() {
    let events: [(fn(&mut State), _); 2] = [
        (|it| it.resets += 1, CardError::Reset),
        (
            |it| it.wait_error = Some(ErrorKind::ResourceBusy),
            CardError::Hung,
        ),
    ];
    for (event, error) in events {
        let stand_in = StandIn::tested("cedar");
        let (mut card, object) = (stand_in.card(), assemble(stand_in.chip, ""));
        let buffer = card.allocate("it", BufferKind::Global, 4).unwrap();
        let program = LoadedProgram::load(&mut card, &object).unwrap();
        event(&mut stand_in.state());
        assert_eq!(card.write(buffer, 0, &[1]), Err(error.clone().into()));

        // Even if Linux now looks as it did.
        stand_in.state().resets = 3;
        stand_in.state().wait_error = None;
        let before = stand_in.state().submissions;
        let refusal = program.launch(&mut card, &Launch::new(&[1]).argument(buffer.into()));
        assert_has(&refusal.unwrap_err().to_string(), &[&error.to_string()]);
        card.read(buffer, 0, &mut [0]).unwrap_err();
        card.allocate("it", BufferKind::Global, 4).unwrap_err();
        assert_eq!(
            (card.check(), stand_in.state().submissions),
            (Err(error), before)
        );
    }
}

#[test]
fn a_refused_submission_is_an_error_and_the_card_goes_on() {
    let stand_in = StandIn::tested("cypress");
    let (mut card, object) = (stand_in.card(), assemble(stand_in.chip, SCRATCH));
    let launch = Launch::new(&[1]).argument(Argument::buffer(&[1]));
    stand_in.state().tamper = Some(Box::new(|words| {
        pm4::remove(words, |it| it.opcode == pm4::NOP)
    }));
    let refusal = card.run_object(&object, &launch).unwrap_err();
    assert_has(
        &refusal.to_string(),
        &["kernel `k`: Linux refused", "Invalid argument", "dmesg"],
    );
    stand_in.state().tamper = None;
    assert_eq!(
        card.run_object(&object, &launch).unwrap().buffer(0),
        Some(vec![7])
    );
    assert_eq!(stand_in.state().objects.len(), 2);
}
