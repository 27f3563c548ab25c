//! Shaders, in the cases that tests/mesa cannot get from Mesa's compiler. Results follow the manuals.

use radeon_target::emulate::RunError;
use radeon_target::simulate::{Draw, Export, Exports, Shader, ShaderStage, Simulator};

use super::bench::short;
use super::builder;
use crate::support::subtarget;

const CHIPS: [&str; 4] = ["r600", "rv770", "cypress", "cayman"];

/// Exports R1 as the colour.
const COLOUR: &str = "EXPORT_DONE RW_GPR=1 SRC_SEL=1672";

/// Exports R1 as the position and R2 as parameter 0.
const VERTEX: &str = "EXPORT_DONE TYPE=1 ARRAY_BASE=60 RW_GPR=1 SRC_SEL=1672
                      EXPORT_DONE TYPE=2 RW_GPR=2 SRC_SEL=1672";

/// `body` is in the form of [`short`]. `TEX` stands for the generation's texture clause.
fn code(chip: &str, body: &str) -> Vec<u8> {
    let set = subtarget(chip).instruction_set();
    let end = ["NOP END_OF_PROGRAM", "END"][usize::from(set.has("END"))];
    let text = short(&format!("{body}\n{end}"));
    let lines = text.lines().map(str::trim).filter(|it| !it.is_empty());
    let lines = lines.map(|line| {
        let (name, rest) = line.split_at(line.find([' ', ':']).unwrap_or(line.len()));
        let name = if name == "TEX" && set.has("TC") {
            "TC"
        } else {
            name
        };
        format!("{name} BARRIER{rest}\n")
    });
    builder::program(set, &lines.collect::<String>())
}

#[allow(clippy::result_large_err)]
fn run(chip: &str, stage: ShaderStage, body: &str, draw: &Draw) -> Result<Exports, RunError> {
    let code = code(chip, body);
    Simulator::new().run_shader(&Shader::new("s", stage, &code), &subtarget(chip), draw)
}

/// R1 of each pixel.
#[track_caller]
fn colours(chip: &str, body: &str, draw: &Draw) -> Vec<[f32; 4]> {
    let exports = run(chip, ShaderStage::Pixel, &format!("{body}\n{COLOUR}"), draw);
    let exports = exports.unwrap_or_else(|error| panic!("{chip} {body}: {error}"));
    let words = exports.get::<f32>(Export::Pixel(0)).unwrap();
    words.as_chunks().0.to_vec()
}

#[test]
fn pixels_come_back_row_by_row_from_waves_of_every_width() {
    for chip in CHIPS.into_iter().chain(["rv610", "rv730"]) {
        let draw = Draw::pixels(37, 5).position(1).constants(0, &[0f32, 9.0]);
        let got = colours(chip, "ALU KCACHE_MODE0=1: ADD 1.z 1.x 128.y", &draw);
        let centres = (0..37 * 5).map(|it| [it % 37, it / 37].map(|it| it as f32 + 0.5));
        let wanted = Vec::from_iter(centres.map(|[x, y]| [x, y, x + 9.0, 1.0]));
        assert_eq!(got, wanted, "{chip}");
    }
}

#[test]
fn attributes_arrive_with_the_call_of_the_fetch_shader() {
    for chip in CHIPS {
        let draw = Draw::vertices(70).register(1, &[1f32, 2.0, 3.0, 4.0]);
        let body = format!("ALU: MOV 2.x 0.x, MOV 2.y 1.y\nCALL_FS\n{VERTEX}");
        let exports = run(chip, ShaderStage::Vertex, &body, &draw).unwrap();
        let positions = exports.get::<f32>(Export::Position).unwrap();
        assert_eq!(positions, [1.0, 2.0, 3.0, 4.0].repeat(70));
        let early = exports.get::<u32>(Export::Parameter(0)).unwrap();
        assert_eq!(early[4 * 69], 69);
        assert!(f32::from_bits(early[1]).is_nan());
    }
}
