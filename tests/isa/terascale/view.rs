//! The typed view of a program.

use radeon_target::Encoding::Evergreen;
use radeon_target::isa::terascale::Section;
use radeon_target::isa::terascale::view::*;

use super::builder::{instruction, program};
use super::listing::SAMPLE;
use super::set_of;
use crate::assembler::unverified;

fn groups(program: &mut Program) -> &mut Vec<Group> {
    match &mut program.clauses_mut()[0] {
        Clause::Alu(groups) => groups,
        _ => panic!("the first clause is of the ALU"),
    }
}

#[test]
fn it_has_the_parts_of_the_program() {
    let mut program = Program::decode(Evergreen, &program(set_of("cypress"), SAMPLE)).unwrap();
    let links = program.control().iter().map(ControlFlow::link);
    let expected = [
        Link::Clause(0),
        Link::Target(4),
        Link::Clause(1),
        Link::Target(4),
        Link::None,
    ];
    assert_eq!(Vec::from_iter(links), expected);
    let [add, copy] = groups(&mut program)[0].instructions()[..] else {
        panic!()
    };
    assert_eq!((add.slot(), copy.slot()), (Slot::X, Slot::T));
    assert_eq!(add.destination(), Some(Destination::new(2, Channel::X)));
    let literal = Source::from(Operand::Literal(1.5f32.to_bits())).negated(true);
    assert_eq!(
        Vec::from_iter(add.sources()),
        [Operand::Cached(0, 2, Channel::Y).into(), literal]
    );
    assert!(
        copy.sources()
            .eq([Source::from(Operand::Register(1, Channel::X)).absolute(true)])
    );
}

#[test]
fn whatever_decodes_encodes_to_the_same_bytes() {
    let (sound, mut random) = (
        program(set_of("cypress"), SAMPLE),
        fastrand::Rng::with_seed(3),
    );
    let mut decoded = 0;
    for _ in 0..3000 {
        let mut code = sound.clone();
        (0..4).for_each(|_| code[random.usize(..sound.len())] ^= 1 << random.u8(..8));
        if let Ok(program) = Program::decode(Evergreen, &code) {
            assert_eq!(program.encode().unwrap(), code);
            decoded += 1;
        }
    }
    assert!((500..3000).contains(&decoded), "{decoded}");
}

#[test]
fn a_changed_program_is_what_the_changed_text_assembles_to() {
    let set = set_of("cypress");
    let before = "ALU\nx: ADD R0.x, R1.x, 2.5\nJUMP end\nNOP\nend: NOP END_OF_PROGRAM";
    let after = "ALU\nx: ADD R0.x, R1.x, -|KC1[3].w| CLAMP\ny: MUL R4.y, R2.x, 0x7\nJUMP end
        TC\nFETCH R0.xxxx, R0.x\nWAIT_ACK\nend: NOP END_OF_PROGRAM";
    let mut program = Program::decode(Evergreen, &unverified("cypress", before)).unwrap();
    let group = groups(&mut program)[0].instructions_mut();
    let constant = Source::from(Operand::Cached(1, 3, Channel::W))
        .absolute(true)
        .negated(true);
    group[0].set_source(1, constant).unwrap();
    group[0].set_field("CLAMP", 1).unwrap();
    let mut product = AluInstruction::new(Slot::X, instruction(set, Section::Alu, "MUL"));
    product
        .set_destination(Some(Destination::new(4, Channel::Y)))
        .unwrap();
    product
        .set_source(0, Operand::Register(2, Channel::X).into())
        .unwrap();
    product.set_source(1, Operand::Literal(7).into()).unwrap();
    group.insert(0, product);

    let control = |name, link| ControlFlow::new(instruction(set, Section::Control, name), link);
    let fetches = program.add_clause(Clause::Fetch(vec![instruction(
        set,
        Section::Fetch,
        "FETCH",
    )]));
    program.insert_control(3, control("WAIT_ACK", Link::None));
    program.insert_control(3, control("TC", fetches));
    program.remove_control(2);
    assert_eq!(program.encode().unwrap(), unverified("cypress", after));

    assert!(product.set_source(2, constant).is_err());
    assert!(
        product
            .set_source(0, Operand::Constant(0, Channel::X).into())
            .is_err()
    );
    let mut wrong = program.clone();
    wrong.control_mut()[0] = control("ALU", fetches);
    assert!(
        wrong
            .encode()
            .unwrap_err()
            .to_string()
            .starts_with("control flow 0")
    );
    groups(&mut program)[0].instructions_mut().push(product);
    assert!(
        program
            .encode()
            .unwrap_err()
            .to_string()
            .contains("slot is taken")
    );
}
