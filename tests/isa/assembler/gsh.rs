use radeon_target::inspect::CompiledObject;
use radeon_target::isa::Assembler;
use radeon_target::machine_code::GshShader;

use super::assembler;
use super::errors::refused;
use super::objects::listing;

const SHADERS: &str = r#"
.shader v, vertex
; $ATTRIB_VARS[0].name = "corner"
; $ATTRIB_VARS[0].type = "vec2"
; $ATTRIB_VARS[0].location = 5
; $PA_CL_VS_OUT_CNTL.USE_VTX_POINT_SIZE = true
; $INITIAL_VALUES[0].value[2] = 0.25
00 CALL_FS NO_BARRIER
01 EXP_DONE: POS0, R1
END_OF_PROGRAM
.shader p, pixel
; $NUM_SPI_PS_INPUT_CNTL = 3
; $DB_SHADER_CONTROL.Z_ORDER = "LATE_Z"
; $SPI_INPUT_Z = 0x80000000
00 ALU: KCACHE0(CB1:0-15)
    0 x: KILLGT ____, R0.x, KC0[0].x
01 EXP_DONE: PIX0, R0
END_OF_PROGRAM
.shader g, geometry
; $RING_ITEM_SIZE = 4
00 EMIT_VERTEX
END_OF_PROGRAM
.shader c, copy
00 EXP_DONE: POS0, R6
END_OF_PROGRAM"#;

fn file(text: &str) -> Vec<u8> {
    GshShader::write(&assembler("rv770").gsh_shaders(text).unwrap())
}

/// The type and the words of each block.
fn blocks(file: &[u8]) -> Vec<(u32, Vec<u32>)> {
    let words: Vec<_> = file
        .as_chunks()
        .0
        .iter()
        .map(|it| u32::from_be_bytes(*it))
        .collect();
    let (mut rest, mut blocks) = (&words[8..], Vec::new());
    while let [0x424c_4b7b, 32, 1, 0, kind, size, _, _, after @ ..] = rest {
        blocks.push((*kind, after[..*size as usize / 4].to_vec()));
        rest = &after[*size as usize / 4..];
    }
    blocks
}

/// The offsets are those of `GX2VertexShader` and `GX2PixelShader` in the Wii U's headers.
#[test]
fn headers_have_what_settings_and_code_imply() {
    let blocks = blocks(&file(SHADERS));
    assert_eq!(
        Vec::from_iter(blocks.iter().map(|it| it.0)),
        [3, 5, 6, 7, 8, 9, 10, 1]
    );
    let (vertex, pixel) = (
        |at: usize| blocks[0].1[at / 4],
        |at: usize| blocks[2].1[at / 4],
    );
    assert_eq!(
        [0x0, 0x38, 0x3c, 0x40, 0x44, 0x48].map(vertex),
        [0x102, 0x121_0000, !1, 1, 5, 0xff]
    );
    assert_eq!(
        [0xd0, 0xd8, 0xec, 0xf0].map(vertex),
        [16, 0, 1, 0xd060_0134]
    );
    assert_eq!(vertex(0x134 + 8), 0.25f32.to_bits());
    let attribute = (vertex(0x108) & 0xf_ffff) as usize;
    assert_eq!([4, 8, 12].map(|it| vertex(attribute + it)), [9, 0, 5]);
    assert_eq!(
        vertex((vertex(attribute) & 0xf_ffff) as usize).to_be_bytes(),
        *b"corn"
    );
    assert_eq!(
        [0x0, 0x8, 0x9c, 0xa0, 0xac].map(pixel),
        [3, 0x1400_0003, 0x40, 1 << 31, 1]
    );
}

#[test]
fn a_file_comes_back_from_its_listing() {
    let bytes = file(SHADERS);
    let object = CompiledObject::parse(&bytes).unwrap();
    let shaders = object
        .kernels()
        .iter()
        .map(|it| (it.name(), it.registers(), it.is_shader()));
    let expected = [
        ("vertex0", 2, true),
        ("pixel0", 3, true),
        ("geometry0", 1, true),
        ("copy0", 7, true),
    ];
    assert_eq!(Vec::from_iter(shaders), expected);
    assert_eq!(file(&listing(&bytes)), bytes);
}

#[test]
fn whatever_a_damaged_header_holds_is_listed() {
    let (sound, mut random) = (file(SHADERS), fastrand::Rng::with_seed(7));
    for length in 4..sound.len() {
        assert!(CompiledObject::parse(&sound[..length]).is_err());
    }
    for _ in 0..100 {
        let mut bytes = sound.clone();
        // The vertex shader's registers.
        (0..3).for_each(|_| bytes[random.usize(0x40..0x110)] ^= 1 << random.u8(..8));
        let shaders = assembler("rv770")
            .verify(false)
            .gsh_shaders(&listing(&bytes));
        assert_eq!(blocks(&GshShader::write(&shaders.unwrap())), blocks(&bytes));
    }
}

#[test]
fn a_wrong_setting_is_refused() {
    refused(
        "rv770",
        Assembler::gsh_shaders,
        &[
            ("§00 NOP", "stage is not known"),
            ("§.kernel k\n00 NOP", "no kernels"),
            ("§.shader c, copy\n00 NOP", "must follow"),
            (
                ".shader p, pixel\n; $§ATTRIB_VARS[0].name = \"a\"",
                "unknown setting",
            ),
            (
                ".shader p, pixel\n; $SPI_PS_INPUT_CNTL[§32].SEMANTIC = 1",
                "the most is 31",
            ),
            (
                ".shader p, pixel\n; $SPI_PS_INPUT_CNTL[0].SEMANTIC = §256",
                "at most 255",
            ),
            (
                ".shader p, pixel\n; $UNIFORM_VARS[0].type = §\"vec5\"",
                "did you mean",
            ),
            (
                ".shader p, pixel\n; $SQ_PGM_RESOURCES_PS.NUM_GPRS = 1\n00 §EXP_DONE: PIX0, R1",
                "[registers]",
            ),
        ],
    );
    refused("cypress", Assembler::gsh_shaders, &[("§", "choose rv770")]);
}
