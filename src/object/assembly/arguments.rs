//! The directives for a kernel's description: its arguments, group sizes, needs and `printf` formats.

use std::sync::Arc;

use crate::description::abi::{Argument, ParameterType, ValueType};
use crate::description::device::{Chip, WorkGroupSize};
use crate::description::generated::abi::{ArgumentKind, Need};
use crate::isa::assembler::error::{Error, Result, fail};
use crate::isa::assembler::scanner::Scanner;
use crate::object::description::{KernelDescription, required_size_attribute};
use crate::object::machine_code::Name;
use crate::object::printf::PrintfFormat;
use crate::object::qualifiers::Qualifiers;

/// What those directives have stated.
#[derive(Default)]
pub(super) struct Signature {
    parameters: Vec<(ParameterType, String, String)>,
    qualifiers: Vec<Qualifiers>,
    has_unknown_arguments: bool,
    has_unknown_qualifiers: bool,
    group_size: Option<WorkGroupSize>,
    group_items: Option<(u32, u32)>,
    attributes: Option<String>,
    stack_bytes: u32,
    pub needs: Vec<Need>,
    prints: bool,
    formats: Vec<PrintfFormat>,
}

/// A list of names, each of which is among `known`.
pub(super) fn names<T>(
    noun: &str,
    known: impl Iterator<Item = (&'static str, T)> + Clone,
    scanner: &mut Scanner,
) -> Result<Vec<T>> {
    let mut found = Vec::new();
    while found.is_empty() || scanner.eat(",") {
        let (at, name) = (scanner.at, scanner.word());
        let unknown = || Error::unknown(at, noun, name, known.clone().map(|it| it.0));
        found.push(known.clone().find(|it| it.0 == name).ok_or_else(unknown)?.1);
    }
    Ok(found)
}

fn numbers<const N: usize>(scanner: &mut Scanner) -> Result<[u32; N]> {
    let mut numbers = [0; N];
    for (index, number) in numbers.iter_mut().enumerate() {
        scanner.expect(if index > 0 { "," } else { "" })?;
        *number = scanner.number(u32::MAX)?;
    }
    Ok(numbers)
}

fn default_items(size: Option<WorkGroupSize>, chip: Chip) -> (u32, u32) {
    size.and_then(WorkGroupSize::items)
        .map_or((1, chip.max_work_group_size()), |it| (it, it))
}

impl Signature {
    pub fn read(&mut self, directive: &str, scanner: &mut Scanner) -> Result<()> {
        let at = scanner.at;
        match directive {
            ".argument" => self.argument(scanner)?,
            ".attributes" => self.attributes = Some(scanner.text()?),
            ".group_items" => self.group_items = Some(numbers::<2>(scanner)?.into()),
            ".group_size" => {
                let [x, y, z] = numbers(scanner)?;
                let size = WorkGroupSize::new(x, y, z)
                    .ok_or_else(|| Error::new(at, "no size of a group is 0"))?;
                self.group_size = Some(size);
            }
            ".needs" => self.needs.extend(names(
                "need",
                Need::ALL.iter().map(|&it| (it.name(), it)),
                scanner,
            )?),
            ".printf_format" => {
                let (strings, mut sizes) = (scanner.string()?, Vec::new());
                while scanner.eat(",") {
                    sizes.push(scanner.number(u32::MAX)?);
                }
                self.formats.push(PrintfFormat { sizes, strings });
                self.prints = true;
            }
            ".prints" => self.prints = true,
            ".stack_size" => self.stack_bytes = scanner.number(u32::MAX)?,
            ".unknown_arguments" => self.has_unknown_arguments = true,
            ".unknown_qualifiers" => self.has_unknown_qualifiers = true,
            _ => fail!(at, "`{directive}` has no meaning here"),
        }
        Ok(())
    }

    /// `NAME, QUALIFIERS KIND TYPE, "SPELLING"`. The kind of a value is left out.
    fn argument(&mut self, scanner: &mut Scanner) -> Result<()> {
        let name = scanner.name()?.into_owned();
        scanner.expect(",")?;
        let mut qualifiers = Qualifiers::default();
        while let Some(more) = qualifiers.with({ *scanner }.word()) {
            (qualifiers, _) = (more, scanner.word());
        }
        let kinds = ArgumentKind::ALL.iter().copied();
        let kind = kinds
            .into_iter()
            .find(|it| scanner.eat_word(it.name()))
            .unwrap_or(ArgumentKind::Value);
        let (at, word) = (scanner.at, scanner.word());
        let (value, mut spelling) = match word {
            "" => (None, String::new()),
            "bytes" => {
                scanner.expect("(")?;
                let [size, align] = numbers(scanner)?;
                scanner.expect(")")?;
                let value = ValueType::new(size, align)
                    .ok_or_else(|| Error::new(at, "an alignment is a power of two"))?;
                (Some(value), String::new())
            }
            _ => (
                Some(word.parse().map_err(|it| Error::new(at, it))?),
                spell(kind, word),
            ),
        };
        let ty = match (kind, value) {
            (ArgumentKind::Value, Some(value)) => ParameterType::Value(value),
            (ArgumentKind::Local, Some(value)) => ParameterType::Local(value),
            (ArgumentKind::Global, _) => ParameterType::Global,
            (ArgumentKind::Constant, _) => ParameterType::Constant,
            (ArgumentKind::Image, None) => ParameterType::Image,
            (ArgumentKind::Sampler, None) => ParameterType::Sampler,
            (_, None) => fail!(
                at,
                "expected a type such as `float4`, or `bytes(SIZE, ALIGNMENT)`"
            ),
            (_, Some(_)) => fail!(
                at,
                "an image or a sampler has no type, but may have a spelling in quotes"
            ),
        };
        if scanner.eat(",") {
            spelling = scanner.text()?;
        }
        self.parameters.push((ty, name, spelling));
        self.qualifiers.push(qualifiers);
        Ok(())
    }

    pub fn describe(
        mut self,
        name: &str,
        chip: Chip,
        formats: &mut Arc<[PrintfFormat]>,
        at: usize,
    ) -> Result<Option<KernelDescription>> {
        if self.has_unknown_arguments {
            return match self.parameters.is_empty() {
                true => Ok(None),
                false => fail!(
                    at,
                    "the kernel has both `.argument` and `.unknown_arguments`"
                ),
            };
        }
        let layout = chip.processor().abi().named_layout(self.parameters);
        let mut layout = layout.map_err(|it| Error::new(at, it))?;
        layout.prints = self.prints;
        if !self.formats.is_empty() {
            *formats = self.formats.into();
        }
        self.needs = Need::ALL
            .iter()
            .copied()
            .filter(|it| self.needs.contains(it))
            .collect();
        Ok(Some(KernelDescription {
            name: name.into(),
            layout,
            required_group_size: self.group_size,
            group_items: self
                .group_items
                .unwrap_or(default_items(self.group_size, chip)),
            stack_bytes: self.stack_bytes,
            needs: self.needs,
            formats: if self.prints {
                formats.clone()
            } else {
                Arc::default()
            },
            qualifiers: (!self.has_unknown_qualifiers).then_some(self.qualifiers),
            attributes: self
                .attributes
                .unwrap_or_else(|| required_size_attribute(self.group_size)),
        }))
    }
}

/// The type's name in OpenCL C, for an argument that is declared with the type `word`.
fn spell(kind: ArgumentKind, word: &str) -> String {
    format!(
        "{word}{}",
        if kind == ArgumentKind::Value { "" } else { "*" }
    )
}

fn argument_line(argument: &Argument, qualifiers: Qualifiers) -> String {
    let (kind, spelling) = (argument.kind(), argument.type_name());
    let word = spelling.trim_end_matches('*');
    let named = word
        .parse::<ValueType>()
        .ok()
        .filter(|_| word.trim() == word && spell(kind, word) == spelling);
    let bytes = |it: ValueType| format!("bytes({}, {})", it.size(), it.align());
    let (ty, is_spelled) = match (argument.ty(), named) {
        (ParameterType::Value(value), Some(named)) if value == named => (word.into(), true),
        (ParameterType::Local(value), Some(named)) if value.align() == named.align() => {
            (word.into(), true)
        }
        (ParameterType::Global | ParameterType::Constant, Some(_)) => (word.into(), true),
        (ParameterType::Value(value) | ParameterType::Local(value), _) => (bytes(value), false),
        _ => (String::new(), false),
    };
    let mut words: Vec<&str> = qualifiers.words().collect();
    words.extend((kind != ArgumentKind::Value).then(|| kind.name()));
    words.extend((!ty.is_empty()).then_some(&*ty));
    let line = format!(".argument {}, {}", Name(argument.name()), words.join(" "));
    match is_spelled || spelling.is_empty() {
        true => line,
        false => format!("{line}, {spelling:?}"),
    }
}

pub(super) fn print(
    kernel: &KernelDescription,
    chip: Chip,
    formats: &mut Arc<[PrintfFormat]>,
    lines: &mut Vec<String>,
) {
    for (index, argument) in kernel.layout.arguments().iter().enumerate() {
        let qualifiers = kernel.qualifiers.as_ref().map(|it| it[index]);
        lines.push(argument_line(argument, qualifiers.unwrap_or_default()));
    }
    let size = kernel.required_group_size;
    lines.extend(
        kernel
            .qualifiers
            .is_none()
            .then(|| ".unknown_qualifiers".into()),
    );
    lines.extend(
        size.map(WorkGroupSize::to_array)
            .map(|[x, y, z]| format!(".group_size {x}, {y}, {z}")),
    );
    if let (least, most) = kernel.group_items
        && (least, most) != default_items(size, chip)
    {
        lines.push(format!(".group_items {least}, {most}"));
    }
    if kernel.attributes != required_size_attribute(size) {
        lines.push(format!(".attributes {:?}", kernel.attributes));
    }
    lines.extend((kernel.stack_bytes > 0).then(|| format!(".stack_size {}", kernel.stack_bytes)));
    lines.extend(
        kernel
            .needs
            .iter()
            .map(|it| format!(".needs {}", it.name())),
    );
    if !kernel.layout.prints {
        return;
    } else if kernel.formats.is_empty() || Arc::ptr_eq(formats, &kernel.formats) {
        return lines.push(".prints".into());
    }
    *formats = kernel.formats.clone();
    for format in formats.iter() {
        let sizes: String = format.sizes.iter().map(|it| format!(", {it}")).collect();
        lines.push(format!(
            ".printf_format \"{}\"{sizes}",
            format.strings.escape_ascii()
        ));
    }
}
