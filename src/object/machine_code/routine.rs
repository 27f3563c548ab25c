//! Finds the kernels and functions in an object's code.

use std::fmt;

use crate::description::device::Chip;
use crate::isa::finding::{Finding, StatedResources};
use crate::isa::gcn::listing::without_padding;
use crate::isa::line::Line;
use crate::isa::set::InstructionSet;
use crate::object::{CompiledObject, InspectError, Kernel};

/// The code of an object, or raw machine code, for one chip.
#[derive(Clone, Debug)]
pub struct MachineCode<'a> {
    chip: Chip,
    routines: Vec<Routine<'a>>,
    /// The object, unless routines have been left out.
    pub(super) object: Option<&'a CompiledObject>,
}

/// A kernel, shader or function. `Display` names it for people.
#[derive(Clone, Copy, Debug)]
pub struct Routine<'a> {
    set: InstructionSet,
    name: Option<&'a str>,
    kind: &'static str,
    /// Its section's name and its offset there; `None` for raw code.
    place: Option<(&'a str, u64)>,
    /// The index of that section.
    section: usize,
    kernel: Option<&'a Kernel>,
    code: &'a [u8],
    stated: StatedResources,
    /// Its index in the object, which makes its labels unique.
    scope: u32,
}

impl<'a> MachineCode<'a> {
    /// Raw machine code: the instructions of one kernel, with no container.
    pub fn raw(code: &'a [u8], chip: Chip) -> Self {
        let routines = vec![Routine::bare(code, chip)];
        Self {
            chip,
            routines,
            object: None,
        }
    }

    /// Every kernel, shader and function of an object, as `chip` would read them. That is
    /// usually the object's own [`chip`](CompiledObject::chip).
    ///
    /// # Errors
    ///
    /// If its symbols overlap so much that their total size exceeds the file's.
    pub fn of_object(object: &'a CompiledObject, chip: Chip) -> Result<Self, InspectError> {
        let routine = |kind, name, code| Routine {
            kind,
            name,
            ..Routine::bare(code, chip)
        };
        // For each section: where a routine's header starts, where its code does, and the routine.
        let mut sections = vec![Vec::new(); object.sections().len()];
        let mut add = |section: usize, offset: u64, header: usize, routine| {
            if let Some(members) = sections.get_mut(section) {
                members.push((offset.saturating_sub(header as u64), offset, routine));
            }
        };
        for it in object.kernels() {
            let kind = if it.is_shader() { "shader" } else { "kernel" };
            let mut kernel = routine(kind, Some(it.name()), it.code());
            (kernel.stated, kernel.kernel) = (stated_resources(it), Some(it));
            let header = it.header().map_or(0, <[u8]>::len);
            add(it.section(), it.entry_offset(), header, kernel);
        }
        for it in object.function_code() {
            let function = routine("function", Some(it.name()), it.code());
            add(it.section(), it.entry_offset(), 0, function);
        }

        let (mut routines, mut room) = (Vec::new(), object.elf().len());
        let mut spend = |bytes: &[u8]| {
            let overlap = || InspectError::Damaged("its functions overlap".into());
            room = room.checked_sub(bytes.len()).ok_or_else(overlap)?;
            Ok::<_, InspectError>(())
        };
        for (index, (section, mut members)) in object.sections().iter().zip(sections).enumerate() {
            let mut push = |offset, routine| {
                routines.push(Routine {
                    place: Some((section.name(), offset)),
                    section: index,
                    scope: routines.len() as u32,
                    ..routine
                });
            };
            members.sort_by_key(|(start, ..)| *start);
            // A private function has no symbol. On TeraScale the gaps hold constant tables.
            let has_unnamed = section.is_code() && InstructionSet::from(chip).is_gcn();
            let mut end = 0;
            let members = members.into_iter().map(|it| (it.0, Some((it.1, it.2))));
            for (start, member) in members.chain([(section.bytes().len() as u64, None)]) {
                let gap = section.bytes().get(end as usize..start as usize);
                if let Some(gap) = gap.filter(|_| has_unnamed) {
                    spend(gap)?;
                    if let (skipped, code @ [_, ..]) = without_padding(gap) {
                        push(end + skipped as u64, routine("function", None, code));
                    }
                }
                if let Some((offset, routine)) = member {
                    spend(routine.code)?;
                    end = end.max(offset + routine.code.len() as u64);
                    push(offset, routine);
                }
            }
        }
        Ok(Self {
            chip,
            routines,
            object: Some(object),
        })
    }

    /// The chip for which it is read.
    pub fn chip(&self) -> Chip {
        self.chip
    }

    /// Its kernels, shaders and functions, in the order of their code.
    pub fn routines(&self) -> &[Routine<'a>] {
        &self.routines
    }

    /// Keeps only the routines for which `keep` is true. The listing then has only code.
    pub fn retain(&mut self, keep: impl FnMut(&Routine<'a>) -> bool) {
        self.routines.retain(keep);
        self.object = None;
    }
}

fn stated_resources(kernel: &Kernel) -> StatedResources {
    // GCN code without a header may be a compute shader of a graphics driver.
    let lacks_header = kernel.scalar_registers().is_some() && kernel.header().is_none();
    StatedResources {
        registers: Some(kernel.allocated_registers()),
        scalar_registers: kernel.allocated_scalar_registers(),
        stack_entries: kernel.stack_entries(),
        is_shader: kernel.is_shader() || lacks_header,
        skips_timing: false,
    }
}

impl<'a> Routine<'a> {
    fn bare(code: &'a [u8], chip: Chip) -> Self {
        Self {
            set: chip.into(),
            name: None,
            kind: "code",
            place: None,
            section: 0,
            kernel: None,
            code,
            stated: StatedResources::default(),
            scope: 0,
        }
    }

    /// Its symbol. Raw code and functions with private linkage have none.
    pub fn name(&self) -> Option<&'a str> {
        self.name
    }

    /// Its instructions.
    pub fn code(&self) -> &'a [u8] {
        self.code
    }

    /// `kernel`, `shader`, `function`, or `code` for raw code.
    pub(crate) fn kind(&self) -> &'static str {
        self.kind
    }

    pub(crate) fn place(&self) -> Option<(&'a str, u64)> {
        self.place
    }

    /// The index of its section, and its offset there.
    pub(super) fn position(&self) -> (usize, usize) {
        (self.section, self.place.map_or(0, |it| it.1 as usize))
    }

    pub(super) fn kernel(&self) -> Option<&'a Kernel> {
        self.kernel
    }

    /// As [`InstructionSet::disassemble`], with labels that no other routine of the object has.
    ///
    /// # Errors
    ///
    /// With the first error of `each`.
    pub fn disassemble<E>(&self, each: impl FnMut(&Line) -> Result<(), E>) -> Result<(), E> {
        self.set.disassemble_in(self.scope, self.code, each)
    }

    /// As [`InstructionSet::verify`], with the resources that the object states for it.
    pub fn verify(&self) -> Vec<Finding> {
        self.set.verify(self.code, &self.stated)
    }
}

impl fmt::Display for Routine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind)?;
        match (self.name, self.place) {
            (Some(name), _) => write!(f, " `{}`", name.escape_debug()),
            (None, Some((section, offset))) => {
                write!(f, " at {}+{offset:#x}", section.escape_debug())
            }
            (None, None) => Ok(()),
        }
    }
}
