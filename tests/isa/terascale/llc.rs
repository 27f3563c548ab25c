//! LLVM has no assembler for TeraScale, but llc prints the bytes of each instruction beside its own
//! text. That text is put into our spelling, and must be what we list for those bytes.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use radeon_target::isa::{LineKind, StatedResources};

use super::{ListedLine, lines, set_of};

/// LLVM's mnemonics that are not AMD's, and what may stand for each in some generation.
const RENAMED: [(&str, &[&str]); 13] = [
    ("ASHR", &["ASHR_INT"]),
    ("LSHL", &["LSHL_INT"]),
    ("LSHR", &["LSHR_INT"]),
    ("MULHI", &["MULHI_UINT"]),
    ("LDS_CMPST", &["LDS_CMP_STORE", "LDS_CMP_XCHG_RET"]),
    ("LDS_WRXCHG", &["LDS_WRITE"]),
    ("LDS_WRXCHG_RET", &["LDS_XCHG_RET"]),
    ("TEX", &["TEX", "TC"]),
    ("VTX", &["VTX", "VC"]),
    ("END_LOOP", &["LOOP_END"]),
    ("CONTINUE", &["LOOP_CONTINUE"]),
    ("CF_END", &["END", "NOP"]),
    ("EXPORT", &["EXPORT", "EXPORT_DONE"]),
];

/// Compiles IR or bitcode, compares every instruction, and returns how many there were.
pub fn assert_agrees(chip: &str, module: &[u8]) -> usize {
    let source = tempfile::NamedTempFile::new().unwrap();
    fs::write(&source, module).unwrap();
    let functions = functions(chip, source.path()).into_iter();
    functions
        .map(|(code, theirs)| compare(chip, &code, &theirs))
        .sum()
}

/// The code of a function, and the offset and text of each of its lines.
type LlcFunction = (Vec<u8>, Vec<(usize, String)>);

fn functions(chip: &str, source: &Path) -> Vec<LlcFunction> {
    let mut llc = Command::new("llc-22");
    llc.args([
        "-mtriple=r600--",
        "-show-mc-encoding",
        "-o",
        "-",
        "-mcpu",
        chip,
    ]);
    let output = llc
        .arg(source)
        .output()
        .expect("llc-22 is missing: scripts/test installs it");
    assert!(
        output.status.success(),
        "{:.500}",
        String::from_utf8_lossy(&output.stderr)
    );
    let mut functions = Vec::<LlcFunction>::new();
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        if line.contains("-- Begin function") {
            functions.push(Default::default());
        }
        if let Some((text, bytes)) = line.split_once("; encoding: [").filter(|it| it.1 != "]") {
            let (code, texts) = functions.last_mut().unwrap();
            texts.push((code.len(), text.trim().into()));
            // A letter stands for a byte of an address that is not known yet.
            let byte = |it: &str| {
                it.get(2..4)
                    .map_or(0, |it| u8::from_str_radix(it, 16).unwrap())
            };
            code.extend(bytes.split(',').map(byte));
        }
    }
    functions
}

fn compare(chip: &str, code: &[u8], theirs: &[(usize, String)]) -> usize {
    let mut ours = lines(set_of(chip), code);
    ours.retain(|line| !matches!(line.kind, LineKind::Label | LineKind::Clause));
    ours.retain(|line| !line.text.starts_with(".zero"));
    let theirs: Vec<_> = theirs
        .iter()
        .filter(|it| it.1.trim() != "PAD")
        .cloned()
        .collect();
    assert_eq!(ours.len(), theirs.len());
    let mut literals = HashMap::<_, Vec<_>>::new();
    for (line, (_, text)) in ours
        .iter()
        .zip(&theirs)
        .filter(|it| it.0.kind == LineKind::Literal)
    {
        let value = |it: &str| it.split('(').next().unwrap().parse::<i64>().unwrap_or(0) as u32;
        let pair: Vec<_> = text.split(", ").map(value).collect();
        assert_eq!(
            line.text,
            format!(".literal {:#010x}, {:#010x}", pair[0], pair[1])
        );
        literals.entry(line.group).or_default().extend(pair);
    }
    ours.retain(|line| line.kind != LineKind::Literal);
    let theirs: HashMap<_, _> = theirs.iter().cloned().collect();
    for (index, line) in ours.iter().enumerate() {
        let text = &theirs[&line.offset];
        let agrees = if line.slot.is_some() {
            let is_last = ours
                .get(index + 1)
                .is_none_or(|next| next.group != line.group);
            alu_agrees(
                line,
                text,
                is_last,
                literals.get(&line.group).map_or(&[], Vec::as_slice),
            )
        } else {
            other_agrees(&line.text, text)
        };
        assert!(
            agrees,
            "on {chip} llc has `{text}` where we have `{}`",
            line.text
        );
    }
    ours.len()
}

fn is_named(ours: &str, theirs: &str) -> bool {
    let renamed = RENAMED.iter().find(|it| it.0 == theirs);
    renamed.map_or(ours == theirs, |it| it.1.contains(&ours))
}

/// `T1.XY` as `R1.xy`, also within signs.
fn register(theirs: &str) -> String {
    let theirs = theirs
        .replace("T(", "T")
        .replace(" + AR.x)", "[AR.x]")
        .replace('+', "");
    match theirs.rsplit_once('.') {
        Some((name, channels)) => {
            format!("{}.{}", name.replacen('T', "R", 1), channels.to_lowercase())
        }
        None => theirs,
    }
}

fn alu_agrees(line: &ListedLine, theirs: &str, is_last: bool, literals: &[u32]) -> bool {
    let (name, rest) = theirs.split_at(theirs.find([' ', '*']).unwrap_or(theirs.len()));
    let (name, clamps) = name
        .strip_suffix("_SAT")
        .map_or((name, false), |it| (it, true));
    let mut ours = line.text.split([' ', ',']).filter(|it| !it.is_empty());
    if !is_named(ours.next().unwrap(), name) {
        return false;
    }
    if name == "GROUP_BARRIER" {
        return is_last;
    }
    let (rest, ends_group) = rest
        .trim()
        .strip_prefix('*')
        .map_or((rest, false), |it| (it, true));
    let first_modifier = rest.find("Pred_sel").or(rest.find("BS:"));
    let (operands, modifiers) = rest.split_at(first_modifier.unwrap_or(rest.len()));
    let mut operands: Vec<_> = operands.trim_matches([' ', ',']).split(", ").collect();
    if name.starts_with("LDS_") && operands[0] == "OQAP" {
        operands.remove(0);
    }
    let expected = operands.into_iter().map(|operand| {
        let bare = operand.trim_start_matches(['-', '|']).trim_end_matches('|');
        let ours = match bare {
            _ if operand == "-1" => return "M_1_INT".into(),
            "AR.x (MASKED)" => "AR.x".into(),
            _ if bare.ends_with("(MASKED)") => "____".into(),
            "OQAP" => "LDS_OQ_A_POP".into(),
            "0.0" => "0".into(),
            _ => match bare.strip_prefix("literal.").and_then(|it| "xyzw".find(it)) {
                Some(channel) => format!("{:#x}", literals[channel]),
                None => register(bare),
            },
        };
        operand.replace(bare, &ours)
    });
    // We add the value as a float to a literal.
    let plain = |it: &str| match it.split_once('(').filter(|it| it.0.contains("0x")) {
        Some((bits, rest)) => bits.to_owned() + rest.split_once(')').unwrap().1,
        None => it.to_owned(),
    };
    let operands_agree = expected
        .into_iter()
        .all(|it| ours.next().map(plain) == Some(it));
    let modifier_agrees = |ours: &str| match ours {
        "CLAMP" => clamps,
        // LLVM's text lacks the fields that a masked result or a constant leaves unused.
        _ if [
            "DST_GPR(",
            "DST_CHAN(",
            "SRC0_CHAN(",
            "SRC1_CHAN(",
            "SRC2_CHAN(",
        ]
        .iter()
        .any(|it| ours.starts_with(it)) =>
        {
            true
        }
        "UPDATE_EXEC_MASK" => theirs.contains("ExecMask"),
        "UPDATE_PRED" => theirs.contains("Pred,"),
        "PRED_SEL(ZERO)" => modifiers.contains("Pred_sel_zero"),
        "PRED_SEL(ONE)" => modifiers.contains("Pred_sel_one"),
        _ => modifiers.contains(ours),
    };
    let rest: Vec<_> = ours.collect();
    let count = modifiers.split_whitespace().count() + usize::from(clamps);
    operands_agree
        && ends_group == is_last
        && rest.len() >= count
        && rest.into_iter().all(modifier_agrees)
}

fn other_agrees(ours: &str, theirs: &str) -> bool {
    let words: Vec<_> = theirs
        .split([' ', ','])
        .filter(|it| !it.is_empty())
        .collect();
    let (our_name, name) = (ours.split(' ').next().unwrap(), words[0]);
    let number = |word: &str| {
        word.trim_start_matches(|it: char| !it.is_ascii_digit())
            .parse::<usize>()
            .unwrap()
    };
    let figure = |name, value| (value > 0).then(|| format!("{name}({value})"));
    let mut parts = Vec::new();
    if let Some(bits) = name.strip_prefix("VTX_READ_") {
        let format = ["8", "16", "32", "32_32", "32_32_32_32"][number(bits).ilog2() as usize - 3];
        parts.push(format!("FETCH {}", register(words[1])));
        parts.push(format!(
            ", {} BUFFER({})",
            register(words[2]),
            number(words[4])
        ));
        parts.push(format!("FORMAT(FMT_{format})"));
        parts.extend(figure("OFFSET", number(words[3])));
    } else if let Some(name) = name.strip_prefix("TEX_") {
        let [to, from] = [words[1], words[2]].map(register);
        let [resource, sampler] = [words[3], words[4]].map(number);
        parts.push(format!(
            "{name} {to}, {from} RESOURCE({resource}) SAMPLER({sampler})"
        ));
    } else if name.starts_with("MEM_RAT") {
        // LLVM's text leaves out that its atomics return.
        let operation = words[1]
            .replace("ATOMIC_", "")
            .replace("XCHG_INT", "XCHG")
            .replace("CMPXCHG", "CMPXCHG_INT");
        let stem = |word| {
            register(word)
                .split('.')
                .next()
                .unwrap()
                .replacen('T', "R", 1)
        };
        parts.push(format!("{name} {operation}"));
        parts.push(format!(" RAT0, {}.", stem(words[2])));
        parts.push(format!(", {} TYPE(WRITE_IND)", stem(words[3])));
    } else if !is_named(our_name, name) {
        return false;
    } else if name == "EXPORT" {
        parts.push(register(words[1]));
    } else if name == "CF_END" && our_name == "NOP" {
        parts.push("END_OF_PROGRAM".into());
    }
    for (index, word) in words.iter().enumerate() {
        if word.starts_with('@') {
            parts.push(format!(" .L{:04x} ", 8 * number(word)));
            // LLVM prints the count that it meant, and encodes seven bits of it.
            parts.extend((index == 2).then(|| format!("COUNT({})", number(words[1]) % 128 + 1)));
        } else if word.starts_with("POP:") {
            parts.extend(figure("POP_COUNT", number(word)));
        } else if let Some((window, range)) = word.split_once("[CB") {
            let (start, end) = range.trim_end_matches(']').split_once('-').unwrap();
            parts.push(format!("{window}(CB{start}-{})", number(end) - 1));
        }
    }
    parts.iter().all(|part| ours.contains(part))
}

#[test]
fn shaders_agree_and_are_sound_in_every_generation() {
    let shaders = include_bytes!("shaders.ll");
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/isa/terascale/shaders.ll"
    );
    for chip in [
        "r600", "rv670", "rv710", "rv770", "cedar", "cypress", "cayman",
    ] {
        assert!(assert_agrees(chip, shaders) > 60);
        for (code, _) in functions(chip, path.as_ref()) {
            assert_eq!(
                set_of(chip).verify(&code, &StatedResources::default()),
                [],
                "{chip}"
            );
        }
    }
}
