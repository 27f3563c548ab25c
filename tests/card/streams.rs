//! Whole and damaged streams, before Linux's checker and in the simulator.

use radeon_target::Chip;
use radeon_target::abi::NdRange;
use radeon_target::stream::{CommandStream, StreamBuilder, StreamError};
use test_support::assert_has;
use test_support::pm4::{self, Packet};

use crate::stand_in::gpu::*;
use crate::stand_in::{StandIn, checker};
use crate::{CHIPS, SCRATCH, store_seven};

fn builder(chip: Chip) -> StreamBuilder {
    let range = NdRange::new(&[128, 6], &[16, 3]).unwrap();
    let builder = StreamBuilder::new(chip, range).code(1024, 512).registers(9);
    builder.arguments(60).global_pool(4096)
}

fn with_every_need(chip: Chip) -> CommandStream {
    let builder = builder(chip)
        .uncached_reads(true)
        .return_buffer(chip.return_buffer_size());
    builder.scratch(100).build().unwrap()
}

/// Objects of the least size that the stream states, on both sides of 4 GiB.
fn objects(stream: &CommandStream) -> Vec<[u64; 2]> {
    let places = stream.buffers().iter().zip(0..);
    places
        .map(|(&(_, size), number): (_, u64)| [(number << 33) + 0xffff_f000, size])
        .collect()
}

#[track_caller]
fn assert_linux_agrees(stream: &CommandStream) {
    let objects = objects(stream);
    let addresses = Vec::from_iter(objects.iter().map(|it| it[0]));
    let by_linux = checker::check(stream.chip(), stream.words(), &objects);
    assert_eq!(
        by_linux,
        Ok(stream.relocated(&addresses).unwrap()),
        "{}",
        stream.chip()
    );
}

#[test]
fn linux_accepts_each_stream_and_relocates_it_as_the_library_does() {
    let chips = Vec::from_iter(Chip::all().filter(|it| it.has_command_stream()));
    assert_eq!(chips.len(), 13);
    for chip in chips {
        assert_linux_agrees(&with_every_need(chip));
        assert_linux_agrees(&CommandStream::copy(chip, 0x1003, 5, (5 << 20) + 1).unwrap());
        for needs in 0..8 {
            let builder = builder(chip)
                .uncached_reads(needs & 1 != 0)
                .return_buffer(u64::from(needs & 2) << 20);
            assert_linux_agrees(&builder.scratch(needs / 4 * 65536).build().unwrap());
        }
        // The pitch wraps at 16 KiB.
        for pool in [4, 252, 516, 16380, 16384, 16388, 1 << 30, 1 << 32] {
            assert_linux_agrees(&builder(chip).global_pool(pool).build().unwrap());
        }
    }
}

fn sets(packet: &Packet, register: u32) -> bool {
    packet.writes().iter().any(|it| it.0 == register)
}

#[test]
fn linux_refuses_a_damaged_stream() {
    const DB_DEPTH_CONTROL: u32 = 0x28800;
    for chip in CHIPS.map(|it| it.parse::<Chip>().unwrap()) {
        let stream = with_every_need(chip);
        let refusal = |damage: &dyn Fn(&mut Vec<u32>)| {
            let mut words = stream.words().to_vec();
            damage(&mut words);
            checker::check(chip, &words, &objects(&stream)).unwrap_err()
        };
        let packets = pm4::packets(stream.words());
        let relocations = Vec::from_iter(packets.iter().filter(|it| it.opcode == pm4::NOP));
        assert_eq!(relocations.len(), stream.relocations().len() + 1);
        for it in relocations {
            assert_has(
                &refusal(&|words| words[it.words.clone()].fill(pm4::FILLER)),
                &["relocation"],
            );
            assert_has(
                &refusal(&|words| words[it.words.end - 1] = 20),
                &["after relocations chunk end"],
            );
        }
        let unset = refusal(&|words| pm4::remove(words, |it| sets(it, DB_DEPTH_CONTROL)));
        assert_has(&unset, &["invalid cmd stream"]);
        let too_long =
            refusal(&|words| pm4::change(words, FETCH_BUFFERS + 32 + 4, |last| last + 4));
        assert_has(&too_long, &["too big"]);
        assert_has(
            &refusal(&|words| words.truncate(2)),
            &["end after CS buffer"],
        );

        let other = if chip.name() == "cayman" {
            "cypress"
        } else {
            "cayman"
        };
        checker::check(other.parse().unwrap(), stream.words(), &objects(&stream)).unwrap_err();
    }
}

/// What the kernel leaves in its buffer, or why the card hangs, if its stream is damaged in this way.
fn after(chip: &str, damage: impl FnMut(&mut [u32]) + Send + 'static) -> Result<Vec<i32>, String> {
    let card = StandIn::tested(chip);
    card.state().tamper = Some(Box::new(damage));
    store_seven(&card, SCRATCH).map_err(|error| {
        assert_has(&error.to_string(), &["reset"]);
        card.state().complaints.concat()
    })
}

/// Removes those of the packets after the dispatch, or else before it, that `is_unwanted`.
fn without(is_after: bool, is_unwanted: fn(&Packet) -> bool) -> impl FnMut(&mut [u32]) {
    move |words| {
        let mut has_dispatched = false;
        pm4::remove(words, |it| {
            has_dispatched |= it.opcode == pm4::DISPATCH_DIRECT;
            has_dispatched == is_after && is_unwanted(it)
        });
    }
}

#[test]
fn without_its_flush_or_its_wait_a_stream_leaves_memory_unchanged() {
    for chip in CHIPS {
        assert_eq!(after(chip, |_| ()), Ok(vec![7, 2]));
        let flushes = |it: &Packet| it.opcode == pm4::SURFACE_SYNC || it.body == [0x16];
        assert_eq!(after(chip, without(true, flushes)), Ok(vec![1, 2]));
        let waits = |it: &Packet| sets(it, WAIT_UNTIL) || it.body == [0x407];
        assert_eq!(after(chip, without(true, waits)), Ok(vec![1, 2]));
    }
}

/// Linux accepts each of these.
#[test]
fn a_stream_with_a_small_ring_or_other_unsafe_state_fails() {
    for chip in CHIPS {
        let changed = |register, change: fn(u32) -> u32| {
            after(chip, move |words| pm4::change(words, register, change)).unwrap_err()
        };
        assert_has(
            &changed(SQ_LSTMP_RING_SIZE, |it| it.saturating_sub(1)),
            &["ring is too small"],
        );
        assert_has(&changed(SQ_LSTMP_RING_SIZE, |it| it * 4), &["in no object"]);
        assert_has(&changed(CB_COLOR0_DIM, |it| it * 4), &["in no object"]);
        let lacking = |is_unwanted| after(chip, without(false, is_unwanted)).unwrap_err();
        assert_has(
            &lacking(|it| it.opcode == pm4::SURFACE_SYNC),
            &["stale caches"],
        );
        assert_has(&lacking(|it| sets(it, SQ_PGM_START_LS)), &["never set"]);
    }
    let one_ring = after("cypress", without(false, |it| sets(it, 0x802c)));
    assert_has(&one_ring.unwrap_err(), &["share a ring"]);
    let kept = after(
        "cayman",
        without(true, |it| it.opcode == pm4::DEALLOC_STATE),
    );
    assert_has(&kept.unwrap_err(), &["DEALLOC_STATE"]);
}

#[test]
fn the_builder_refuses_what_the_chip_cannot_start() {
    let cedar = builder("cedar".parse().unwrap());
    let group = |size| {
        let builder =
            StreamBuilder::new("cedar".parse().unwrap(), NdRange::new(size, size).unwrap());
        builder.code(8, 0).arguments(4).global_pool(4)
    };
    for (builder, reason) in [
        (cedar.code(0, 0), "`code` has 0 bytes"),
        (cedar.code(512, 8), "multiple of 256"),
        (cedar.code(512, 512), "must lie in the code"),
        (cedar.arguments(65537), "`arguments` has 65537 bytes"),
        (cedar.global_pool(6), "whole words"),
        (cedar.global_pool(u64::MAX), "`global_pool` has"),
        (cedar.return_buffer(65532), "from 65536"),
        (cedar.registers(125), "125 registers"),
        (cedar.stack_entries(256), "256 stack entries"),
        (cedar.local_memory(32769), "local memory"),
        (cedar.scratch(u32::MAX), "scratch memory"),
        (group(&[65535, 65535, 2]), "work-items in a group"),
        (group(&[256]).registers(31), "no compute unit"),
        (group(&[256]).stack_entries(33), "no compute unit"),
    ] {
        assert_has(&builder.build().unwrap_err().to_string(), &[reason]);
    }
    for chip in ["rv770", "tahiti"].map(|it| it.parse().unwrap()) {
        assert_eq!(
            builder(chip).build(),
            Err(StreamError::UnsupportedChip(chip))
        );
        assert_eq!(
            CommandStream::copy(chip, 0, 0, 4),
            Err(StreamError::UnsupportedChip(chip))
        );
    }
    let stream = cedar.build().unwrap();
    for addresses in [&[0, 0][..], &[0, 0, 4], &[0, 0, 1 << 40]] {
        stream.relocated(addresses).unwrap_err();
    }
    for (from, bytes) in [(0, 0), (u32::MAX, 2)] {
        CommandStream::copy(stream.chip(), from, 0, bytes).unwrap_err();
    }
}
