//! The Wii U's shader files, `.gsh`: a list of blocks, among them a header and a program for each
//! shader. Everything but the code is big-endian. The format is that which the decaf emulator reads.
//!
//! This file has the blocks.
//! - `layout`: the members of a header.
//! - `header`: a header's bytes.
//! - `settings`: a header as the `; $NAME = VALUE` comments of a source.

mod header;
mod layout;
mod settings;

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::Arc;

use super::assembly::declaration::{Counts, Declaration};
use super::compiled::{CompiledObject, Linkage};
use super::config::ConfigRecord;
use super::error::{InspectError, damaged};
use super::kernel::Kernel;
use super::machine_code::Name;
use super::section::{FileBytes, Function, Section};
use crate::description::device::{Chip, Encoding, Processor};
use crate::description::generated::abi::{GPRS, STACK_ENTRIES};
use crate::isa::assembler::error::{AssemblyError, Error, Result, fail};
use crate::isa::assembler::output::{Entry, Output};
use crate::isa::assembler::{Assembler, Stage};
use crate::isa::{InstructionSet, StatedResources};
use header::Header;

const FILE_MAGIC: [u8; 4] = *b"Gfx2";
const BLOCK_MAGIC: u32 = u32::from_be_bytes(*b"BLK{");
/// The size of the file's header and of each block's, which is eight words.
const HEADER_BYTES: u32 = 32;
/// The format's major and minor versions, and the GPU's.
const VERSIONS: [u32; 3] = [7, 1, 2];

const END_BLOCK: u32 = 1;
const COMPUTE_BLOCKS: [u32; 2] = [14, 15];
/// The types of each stage's header and program blocks. A geometry shader's header is its copy
/// shader's too.
const BLOCKS: [(Stage, Option<u32>, u32); 4] = [
    (Stage::Vertex, Some(3), 5),
    (Stage::Pixel, Some(6), 7),
    (Stage::Geometry, Some(8), 9),
    (Stage::Copy, None, 10),
];

/// A shader for a Wii U's `.gsh` file, from [`Assembler::gsh_shaders`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GshShader {
    description: Description,
    code: Vec<u8>,
    /// A geometry shader's copy shader.
    copy: Option<Vec<u8>>,
}

/// What a `.gsh` file says about one program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Description {
    stage: Stage,
    header: Option<Arc<Header>>,
}

impl GshShader {
    /// The chip for which `.gsh` files are read. The Wii U's GPU has its instruction set.
    pub fn chip() -> Chip {
        let last = Processor::all()
            .filter(|it| it.encoding() == Encoding::R700)
            .last();
        last.expect("td/ has processors of R700").chip()
    }

    /// The file that holds these shaders.
    pub fn write(shaders: &[GshShader]) -> Vec<u8> {
        let mut file = FILE_MAGIC.to_vec();
        put(
            &mut file,
            &[HEADER_BYTES, VERSIONS[0], VERSIONS[1], VERSIONS[2], 0, 0, 0],
        );
        let mut ids = 0..;
        let mut block = |kind, index, bytes: &[u8]| {
            let id = ids.next().unwrap_or_default();
            put(
                &mut file,
                &[
                    BLOCK_MAGIC,
                    HEADER_BYTES,
                    1,
                    0,
                    kind,
                    bytes.len() as u32,
                    id,
                    index,
                ],
            );
            file.extend(bytes);
        };
        for (stage, header_block, program_block) in BLOCKS {
            for (index, shader) in
                (0..).zip(shaders.iter().filter(|it| it.description.stage == stage))
            {
                if let Some((kind, header)) = header_block.zip(shader.description.header.as_ref()) {
                    let sizes = [shader.code.len(), shader.copy.as_ref().map_or(0, Vec::len)];
                    block(kind, index, &header.write(sizes));
                }
                block(program_block, index, &shader.code);
                shader
                    .copy
                    .iter()
                    .for_each(|code| block(BLOCKS[3].2, index, code));
            }
        }
        block(END_BLOCK, 0, &[]);
        file
    }
}

fn put(bytes: &mut Vec<u8>, words: &[u32]) {
    bytes.extend(words.iter().flat_map(|it| it.to_be_bytes()));
}

fn word(bytes: &[u8], index: usize) -> Option<u32> {
    bytes
        .as_chunks()
        .0
        .get(index)
        .map(|it| u32::from_be_bytes(*it))
}

pub(super) fn is_gsh(bytes: &[u8]) -> bool {
    bytes.starts_with(&FILE_MAGIC)
}

/// Each program is a section with one shader, named after its stage and its number there.
pub(super) fn read(bytes: &[u8]) -> std::result::Result<CompiledObject, InspectError> {
    let (file, chip) = (FileBytes::new(bytes), GshShader::chip());
    let mut object = CompiledObject {
        processor: chip.processor(),
        file: file.clone(),
        clover_offset: None,
        sections: Vec::new(),
        kernels: Vec::new(),
        functions: Vec::new(),
        function_names: Vec::new(),
        undefined_symbols: Vec::new(),
        linkage: Linkage::default(),
        gsh: Vec::new(),
    };
    let truncated = || damaged("it is a .gsh file whose blocks are incomplete or malformed");
    let mut offset = u64::from(word(bytes, 1).ok_or_else(truncated)?);
    let (mut headers, mut counts) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
    loop {
        let block = file
            .part(offset, HEADER_BYTES.into())
            .ok_or_else(truncated)?;
        let [BLOCK_MAGIC, skipped @ (HEADER_BYTES..), _, _, kind, size] =
            [0, 1, 2, 3, 4, 5].map(|it| word(&block, it).unwrap_or(0))
        else {
            return Err(truncated());
        };
        let contents = file
            .part(offset + u64::from(skipped), size.into())
            .ok_or_else(truncated)?;
        offset += u64::from(skipped) + u64::from(size);
        if kind == END_BLOCK {
            break;
        } else if COMPUTE_BLOCKS.contains(&kind) {
            return Err(InspectError::GshCompute);
        } else if let Some(&(stage, ..)) = BLOCKS.iter().find(|it| it.1 == Some(kind)) {
            let header = Header::read(stage, &contents)
                .ok_or_else(|| damaged("a shader's header is malformed"))?;
            headers.entry(stage).or_default().push(Arc::new(header));
        } else if let Some(&(stage, ..)) = BLOCKS.iter().find(|it| it.2 == kind) {
            let index: &mut usize = counts.entry(stage).or_default();
            let owner = if stage == Stage::Copy {
                Stage::Geometry
            } else {
                stage
            };
            let header = headers.get(&owner).and_then(|it| it.get(*index)).cloned();
            add(&mut object, Description { stage, header }, *index, contents);
            *index += 1;
        }
    }
    match headers
        .iter()
        .all(|(stage, it)| counts.get(stage).is_some_and(|&count| count >= it.len()))
    {
        true => Ok(object),
        false => Err(damaged("a shader has a header and no program")),
    }
}

fn add(object: &mut CompiledObject, description: Description, index: usize, code: FileBytes) {
    let (chip, stage) = (object.chip(), description.stage);
    let name = layout::resources(stage);
    // A program without its header may use all that the chip has.
    let unstated = STACK_ENTRIES.set(chip.max_registers_per_work_item(), !0);
    let resources = description
        .header
        .as_ref()
        .map_or(unstated, |it| it.get(name, ""));
    let address = super::assembly::state::address_of(chip, name).unwrap_or_default();
    let record = FileBytes::new(&[address, resources].map(u32::to_le_bytes).concat());
    object.kernels.push(Kernel {
        function: Function {
            name: format!("{}{index}", stage.name()),
            section: object.sections.len(),
            entry_offset: 0,
            code: code.clone(),
        },
        ..ConfigRecord(record).kernel(chip)
    });
    object.sections.push(Section {
        name: ".text".into(),
        size: code.len() as u64,
        bytes: code,
        align: chip.processor().abi().data().code_alignment,
        is_code: true,
        is_writable: false,
        relocations: Vec::new(),
    });
    object.gsh.push(description);
}

impl Description {
    /// The lines that precede its code in a listing.
    pub(super) fn print(&self, name: Name, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, ".shader {name}, {}", self.stage.name())?;
        let header = self.header.as_ref().filter(|_| self.stage != Stage::Copy);
        let lines = header.map(|it| it.settings()).unwrap_or_default();
        lines.iter().try_for_each(|line| writeln!(out, "; {line}"))
    }
}

impl Assembler {
    /// The shaders of a text, with the headers that its `; $NAME = VALUE` comments describe.
    ///
    /// # Errors
    ///
    /// With the first mistake in the text, or the first rule that the code breaks. The chip must
    /// have R700's instruction set.
    pub fn gsh_shaders(self, source: &str) -> std::result::Result<Vec<GshShader>, AssemblyError> {
        self.read_shaders(source).map_err(|it| it.located(source))
    }

    fn read_shaders(self, source: &str) -> Result<Vec<GshShader>> {
        if self.chip.processor().encoding() != Encoding::R700 {
            fail!(
                0,
                "a .gsh file holds code for R700; choose {}, not {}",
                GshShader::chip(),
                self.chip
            );
        }
        let mut output = self.read(source, 0)?;
        output.expect_bare()?;
        match output.entries.first_mut() {
            Some(first) => drop(
                first
                    .annotations
                    .splice(..0, std::mem::take(&mut output.preamble)),
            ),
            None if output.sections[0].bytes.is_empty() => {}
            None => fail!(
                0,
                "the shader's stage is not known; write `.shader NAME, STAGE`, or name the file .vsh or .psh"
            ),
        }
        let mut shaders = Vec::<GshShader>::new();
        for entry in &output.entries {
            let code = output.code_of(entry);
            let Some(stage) = entry.stage else {
                fail!(entry.at, "a .gsh file holds no kernels");
            };
            let header = if stage == Stage::Copy {
                let owner = shaders
                    .last_mut()
                    .filter(|it| it.description.stage == Stage::Geometry && it.copy.is_none());
                let owner = owner.ok_or_else(|| {
                    Error::new(entry.at, "a copy shader must follow its geometry shader")
                })?;
                owner.copy = Some(code.into());
                owner.description.header.as_mut().and_then(Arc::get_mut)
            } else {
                let description = Description {
                    stage,
                    header: Some(Arc::new(Header::of_settings(stage, &output, entry)?)),
                };
                shaders.push(GshShader {
                    description,
                    code: code.into(),
                    copy: None,
                });
                shaders
                    .last_mut()
                    .and_then(|it| Arc::get_mut(it.description.header.as_mut()?))
            };
            self.complete(header.expect("it is not shared yet"), stage, &output, entry)?;
        }
        match output.entries.first().is_none_or(|it| it.start.offset == 0) {
            true => Ok(shaders),
            false => fail!(0, "a .gsh file holds nothing before its first shader"),
        }
    }

    /// Fills in what follows from the code, and verifies that.
    fn complete(
        self,
        header: &mut Header,
        stage: Stage,
        output: &Output,
        entry: &Entry,
    ) -> Result<()> {
        let (register, code) = (layout::resources(stage), output.code_of(entry));
        let counts = Counts {
            registers: header.stated(register, "NUM_GPRS"),
            stack_entries: header.stated(register, "STACK_SIZE"),
            scalar_registers: None,
        };
        let declaration = Declaration::read(output, entry, counts, &mut Arc::default())?;
        if !declaration.config.is_empty() || declaration.scratch > 0 {
            fail!(
                entry.at,
                "a .gsh file has no scratch memory, and takes `; $REGISTER = VALUE` for `.config`"
            );
        }
        header.derive(register, &declaration, code);
        let resources = header.get(register, "");
        let stated = StatedResources::default()
            .with_shader(true)
            .with_registers(GPRS.of(resources));
        let stated = stated.with_stack_entries(STACK_ENTRIES.of(resources));
        match self.verifies {
            true => output.refuse(
                entry.start,
                &InstructionSet::from(self.chip).verify(code, &stated),
            ),
            false => Ok(()),
        }
    }
}
