use radeon_target::isa::Assembler;

use super::assembler;

/// `§` marks where the error must be.
#[track_caller]
pub fn refused<T>(
    chip: &str,
    work: fn(Assembler, &str) -> Result<T, radeon_target::isa::AssemblyError>,
    cases: &[(&str, &str)],
) {
    for (marked, cause) in cases {
        let error = work(assembler(chip), &marked.replace('§', ""))
            .err()
            .expect(marked);
        assert!(error.to_string().contains(cause), "{marked}: {error}");
        assert_eq!(Some(error.offset()), marked.find('§'), "{marked}: {error}");
    }
}

#[test]
fn a_mistake_on_gcn_has_its_place_and_cause() {
    refused(
        "tahiti",
        Assembler::code,
        &[
            ("§v_mov_b23 v0, 0", "did you mean `v_mov_b32`"),
            ("§flat_load_dword v0, v[0:1]", "sea-islands"),
            ("§v_mov_b32 v0", "takes 2 operands"),
            ("s_mov_b64 §s[1:2], 0", "aligned"),
            ("v_mov_b32 §v256, 0", "v255"),
            ("v_mov_b32 v0, §0x100000000", "32 bits"),
            ("v_mov_b32 v0, §1e39", "range"),
            ("v_fract_f64 v[0:1], §0.1", "high 32 bits"),
            ("v_mad_f32 v0, v1, v2, §1.5", "inline constant"),
            ("s_add_u32 s0, §100, 200", "one literal"),
            ("v_mov_b32 v0, §vv1", "`vv1` is not defined"),
            ("ds_read_b32 v0, v1 §offset:65536", "at most 65535"),
            ("v_mov_b32 v0, v1 §glc", "takes no `glc`"),
            ("s_branch §nowhere", "not defined"),
            ("s_branch §far\n.zero 200000\nfar:", "cannot go"),
            ("a:\n§a:", "defined twice"),
            ("s_nop 0\n§v_add_f32 v0, s0, s1", "[scalar-sources]"),
            (
                "s_mov_b32 s0, §t@abs32@lo\n.rodata\nt: .long 1",
                "ELF object",
            ),
            (".byte §256", "8 bits"),
            (".long 1§/0", "division by zero"),
            ("§.zero 4000000000", "limit"),
            ("§.lung 1", "did you mean `.long`"),
            (".ascii §\"a", "closing quote"),
        ],
    );
}

#[test]
fn a_mistake_on_terascale_has_its_place_and_cause() {
    refused(
        "cypress",
        Assembler::code,
        &[
            ("§MOV R0.x, R1.x", "needs its slot"),
            ("0 x: §MOV R0.x, R1.x", "no ALU clause"),
            ("ALU\nx: §MOVA_FLOOR AR.x, R1.x", "this generation has no"),
            ("ALU\nx: §MOV R0.y, R1.x", "slot y"),
            ("ALU\nt: §MOV R0.y, R1.x", "slot y"),
            ("ALU\nx: §SIN R0.x, R1.x", "slot t"),
            ("ALU\nx: MOV R0.x, 0\nx: §MOV R1.x, 0", "taken"),
            ("ALU\nx: MOV §R128.x, 0", "at most 127"),
            ("ALU\nx: ADD R0.x, R0.x, §2", "write `2.0`"),
            ("ALU\nx: ADD R0.x, R0.x, 0x3fc00000(§2.5)", "is 1.5"),
            ("ALU\nx: §MOV R0.x, 0x5\n.literal 6, 0", "lacks 0x5"),
            ("ALU\nx: §MOV R0.x, LITERAL.x", "no `.literal`"),
            (
                "ALU\nx: MULADD R0.x, 2.0, 3.0, 5.0\ny: §ADD R0.y, 6.0, 7.0",
                "four literals",
            ),
            ("ALU\nx: MULADD R0.x, §|R0.x|, 0, 0", "no absolute"),
            (
                "ALU\nx: §MULADD R0.x, CB0[0].x, CB1[0].x, CB2[0].x",
                "another clause",
            ),
            (
                "§ALU\nx: MOV R0.x, KC0[0].x\nEND_OF_PROGRAM",
                "[constant-lock]",
            ),
            (
                "ALU\n0 x: §MOV R0.x, PV.x\nEND_OF_PROGRAM",
                "[carried-value]",
            ),
            ("§ALU COUNT(2)\nx: NOP", "length is 1, not 2"),
            ("§ALU\nNOP", "must have 1 to 128"),
            ("JUMP §nowhere", "no label"),
            ("NOP §BARIER", "did you mean `BARRIER`"),
            ("00 NOP\n02 §NOP", "instruction 1"),
            ("00 NOP\n01 §ALU: ADDR(1)\n0 x: NOP", "its ADDR"),
            (
                "00 ALU:\n0 x: ADD_INT R0.x, R0.x, §2",
                "float or an integer",
            ),
        ],
    );
}

#[test]
fn lines_and_columns_count_characters_and_every_kind_of_line_end() {
    for end in ["\n", "\r\n", "\r"] {
        let text = ["\u{feff}; é", "s_nop 0", "/* é */ oops"].join(end);
        let error = assembler("tahiti").code(&text).unwrap_err();
        assert_eq!((error.line(), error.column()), (3, 9));
    }
    let nested = format!(".long {}1", "(-".repeat(100_000));
    assert!(
        assembler("tahiti")
            .code(&nested)
            .unwrap_err()
            .message()
            .contains("nested")
    );
}
