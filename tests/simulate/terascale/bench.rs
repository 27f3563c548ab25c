//! Runs a program in the form of `builder` on one work-group.
//!
//! Work-item `i` finds the words `8 * i` on of the input in R2 and R3, and R4 is its result. A second
//! buffer, `shared`, is RAT 1 and fetch buffer 1, and without the cache fetch buffer 2.

use std::time::Duration;

use radeon_target::Subtarget;
use radeon_target::abi::{BufferSlot, NdRange};
use radeon_target::emulate::{Fault, RunError};
use radeon_target::simulate::{Dispatch, Memory};

use super::builder;

pub const POISON: u32 = 0xfffd_ead1;
pub const RESOURCES: u32 = 0x288d4;
pub const FLOAT_MODE: u32 = 0x288d8;
pub const SCRATCH_WORDS: u32 = 0x28830;
pub const SHARED: u64 = 0x40_0000;
pub const RETURNS: u64 = 0x50_0000;

/// The fields of a fetch of four words as they are.
pub const WORDS: &str = "FORMAT=34 NUM_FORMAT=1 DST_SEL=1672";

pub struct Bench {
    chip: &'static str,
    inputs: Vec<[u32; 8]>,
    registers: Vec<(u32, u32)>,
    shared: Vec<u32>,
    pub time_limit: Duration,
    /// A profile turns the fast paths off.
    pub profiles: bool,
}

pub struct Results {
    pub r4: Vec<[u32; 4]>,
    pub shared: Vec<u32>,
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|it| it.to_le_bytes()).collect()
}

impl Bench {
    pub fn new(chip: &'static str, inputs: impl IntoIterator<Item = [u32; 8]>) -> Bench {
        let uncached = (0x30000 + (816 + 2) * 32 + 12, 4);
        Bench {
            chip,
            inputs: inputs.into_iter().collect(),
            registers: vec![(RESOURCES, 16 | 4 << 8), (0x288e8, 1024), uncached],
            shared: vec![0; 256],
            time_limit: Duration::from_secs(60),
            profiles: false,
        }
    }

    /// With each work-item's number as its every input.
    pub fn counting(chip: &'static str, items: u32) -> Bench {
        Bench::new(chip, (0..items).map(|item| [item; 8]))
    }

    pub fn register(mut self, address: u32, value: u32) -> Bench {
        self.registers.push((address, value));
        self
    }

    pub fn shared(mut self, words: &[u32]) -> Bench {
        self.shared = words.into();
        self
    }

    /// The lines of `body` are numbered from 1, and each has `BARRIER` unless it says otherwise.
    pub fn code(&self, body: &str) -> Vec<u8> {
        let set = Subtarget::new(self.chip, "").unwrap().instruction_set();
        let end = if set.has("END") {
            "END"
        } else {
            "NOP END_OF_PROGRAM"
        };
        let text = format!(
            "TC: FETCH BUFFER=4 DST_GPR=2 {WORDS}; FETCH BUFFER=4 DST_GPR=3 OFFSET=16 {WORDS}
             {body}
             MEM_RAT_CACHELESS RAT_INST={} TYPE=1 RW_GPR=4 COMP_MASK=15
             {end}",
            if set.has("STORE_RAW") { 2 } else { 20 }
        );
        let lines = text.lines().map(str::trim).filter(|it| !it.is_empty());
        let lines = lines.map(|line| {
            let (name, rest) = line.split_at(line.find([' ', ':']).unwrap_or(line.len()));
            format!("{name} BARRIER{rest}\n")
        });
        builder::program(set, &lines.collect::<String>())
    }

    #[allow(clippy::result_large_err)]
    pub fn launch(&self, code: &[u8]) -> Result<Results, RunError> {
        let (items, mut memory) = (self.inputs.len(), Memory::new());
        let mut map = |name, address: u64, words: &[u32]| {
            memory.map(name, address, &bytes(words)).unwrap();
            address..address + 4 * words.len() as u64
        };
        let input = map("input", 0x20_0000, self.inputs.as_flattened());
        let output = map("output", 0x30_0000, &vec![0; 4 * items]);
        let shared = map("shared", SHARED, &self.shared);
        let returns = map("returns", RETURNS, &vec![0; items]);
        let constants = map("constants", 0x60_0000, &Vec::from_iter(1000..1256));
        memory.map_read_only("code", 0x10_0000, code).unwrap();
        let range = NdRange::new(&[items as u32], &[items as u32]).unwrap();
        let mut dispatch = Dispatch::new("k", self.chip.parse().unwrap(), 0x10_0000, range)
            .time_limit(self.time_limit)
            .bind(BufferSlot::FetchBuffer, 4, input, 32)
            .bind(BufferSlot::Rat, 0, output.clone(), 16)
            .bind(BufferSlot::Rat, 1, shared.clone(), 4)
            .bind(BufferSlot::FetchBuffer, 1, shared.clone(), 4)
            .bind(BufferSlot::FetchBuffer, 2, shared.clone(), 4)
            .bind(BufferSlot::FetchBuffer, 3, returns, 4)
            .bind(BufferSlot::ConstantBuffer, 1, constants, 16);
        for &(address, value) in &self.registers {
            dispatch = dispatch.register(address, value);
        }
        match self.profiles {
            true => _ = dispatch.profile(&memory)?,
            false => dispatch.run(&memory)?,
        }
        let [output, shared] = [output, shared].map(|range| {
            let bytes = memory.read(range.start, range.count()).unwrap();
            Vec::from_iter(bytes.as_chunks().0.iter().map(|it| u32::from_le_bytes(*it)))
        });
        let r4 = output.as_chunks().0.to_vec();
        Ok(Results { r4, shared })
    }

    #[track_caller]
    pub fn run(&self, body: &str) -> Results {
        match self.launch(&self.code(body)) {
            Ok(results) => results,
            Err(error) => panic!("{} {body}: {error}", self.chip),
        }
    }

    /// R4.x of each work-item.
    #[track_caller]
    pub fn x(&self, body: &str) -> Vec<u32> {
        self.run(body).r4.iter().map(|it| it[0]).collect()
    }

    pub fn fault(&self, body: &str) -> Option<Fault> {
        match self.launch(&self.code(body)) {
            Err(RunError::Fault { fault, .. }) => Some(fault),
            Err(other) => panic!("{body}: {other}"),
            Ok(_) => None,
        }
    }

    #[track_caller]
    pub fn assert_fault(&self, body: &str, part: &str) {
        let text = self.fault(body).map(|it| it.to_string());
        assert!(
            text.as_ref().is_some_and(|it| it.contains(part)),
            "{body}: {text:?}"
        );
    }
}

/// An ALU instruction from its mnemonic, its result and its sources, and then fields. An operand is
/// a register and channel such as `2.y`, with `[]` after it for an index, or the value of `SRC_SEL`
/// and a channel. A result of `_.y` is not written, and `-` is none.
pub fn alu(text: &str) -> String {
    let mut words = text.split_whitespace();
    let mut fields = vec![words.next().unwrap().to_owned()];
    let (operands, others): (Vec<_>, Vec<_>) =
        words.partition(|it| !it.starts_with(char::is_alphabetic));
    for (place, operand) in operands.iter().enumerate().filter(|it| *it.1 != "-") {
        let (number, channel) = operand.split_once('.').unwrap_or((operand, "x"));
        let name = place
            .checked_sub(1)
            .map_or("DST".into(), |n| format!("SRC{n}"));
        fields.push(format!(
            "{name}_CHAN={}",
            "xyzw".find(&channel[..1]).unwrap()
        ));
        fields.extend(channel.ends_with("[]").then(|| format!("{name}_REL")));
        match (place, number) {
            (0, "_") => {}
            (0, _) if operands.len() == 4 => fields.push(format!("DST_GPR={number}")),
            (0, _) => fields.push(format!("DST_GPR={number} WRITE_MASK")),
            _ => fields.push(format!("{name}_SEL={number}")),
        }
    }
    fields.join(" ") + " " + &others.join(" ")
}

/// A clause in the form of [`alu`], with `;` between groups and `,` between their members. A number
/// is a pair of literals.
pub fn clause(text: &str) -> String {
    let groups = text.split(';').map(str::trim).map(|group| {
        if group.parse::<u64>().is_ok() {
            return group.to_owned();
        }
        Vec::from_iter(group.split(',').map(alu)).join("; ") + " LAST"
    });
    Vec::from_iter(groups).join("; ")
}

/// A program whose ALU clauses are in the form of [`clause`].
pub fn short(program: &str) -> String {
    let lines = program
        .lines()
        .map(|line| match line.trim().split_once(':') {
            Some((runner, text)) if runner.starts_with("ALU") => {
                format!("{runner}: {}\n", clause(text))
            }
            _ => format!("{line}\n"),
        });
    lines.collect()
}
