//! A header as the comments of a source: `; $MEMBER[INDEX].FIELD = VALUE`.

use super::GshShader;
use super::header::{Header, Row};
use super::layout::{self, ATTRIB_VARS, MODES, Member, Table, Values};
use crate::isa::assembler::Stage;
use crate::isa::assembler::error::{Error, Result, fail};
use crate::isa::assembler::output::{Entry, Output};
use crate::isa::assembler::scanner::{Scanner, integer};
use crate::isa::generated::terascale::SourceKind;
use crate::isa::table::BitRange;
use crate::isa::terascale::Instruction;
use crate::object::assembly::declaration::Declaration;
use crate::object::assembly::state::has_instruction;

/// How far past a table's last row an index may be. Those between get their defaults.
const MOST_SKIPPED: usize = 16;
const UNIFORM_BLOCK_MODE: u32 = 1;
const WHOLE: BitRange = BitRange(0, 32);

impl Header {
    pub(super) fn of_settings(stage: Stage, output: &Output, entry: &Entry) -> Result<Self> {
        let mut header = Self::new(stage);
        for &at in &entry.annotations {
            let mut scanner = Scanner::new(output.source, at);
            if scanner.eat("$") {
                header.setting(&mut scanner)?;
                scanner.expect_end()?;
            }
        }
        if !header.is_addressable() {
            fail!(
                entry.at,
                "the shader's tables exceed the 1 MiB that a header can have"
            );
        }
        Ok(header)
    }

    fn setting(&mut self, scanner: &mut Scanner) -> Result<()> {
        let (at, name) = (scanner.at, scanner.word().to_ascii_uppercase());
        let members = layout::members(self.stage);
        let unknown = || {
            Error::unknown(
                at,
                &format!("setting of a {} shader:", self.stage.name()),
                &name,
                members.clone().filter_map(|it| it.1.name()),
            )
        };
        let (first, member) = members
            .clone()
            .find(|it| it.1.name() == Some(&name))
            .ok_or_else(unknown)?;
        let last = match member {
            Member::Table(table) => self.rows(table.name).len() + MOST_SKIPPED,
            _ => member.words() - 1,
        };
        let mut index = 0;
        if last > 0 {
            scanner.expect("[")?;
            index = scanner.number(last as u32)? as usize;
            scanner.expect("]")?;
        }
        let has_field = scanner.eat(".");
        let (at, field) = (
            scanner.at,
            if has_field { scanner.until(b"=") } else { "" }.to_ascii_uppercase(),
        );
        scanner.expect("=")?;
        if let Member::Table(table) = member {
            return self.cell(table, index, &field, at, scanner);
        }
        let (bits, values) = match layout::fields(&name).find(|it| it.0 == field) {
            Some((_, bits, values)) => (bits, values),
            None if !has_field => (WHOLE, whole_values(&name)),
            None => {
                return Err(Error::unknown(
                    at,
                    "field",
                    &field,
                    layout::fields(&name).map(|it| it.0),
                ));
            }
        };
        let (at, value) = (scanner.at, values.read(scanner)?);
        match self.state(first + index, bits, value) {
            Some(()) => Ok(()),
            None => fail!(at, "{field} is at most {}", bits.max()),
        }
    }

    fn state(&mut self, index: usize, bits: BitRange, value: u32) -> Option<()> {
        self.words[index] = bits.set(self.words[index].into(), value)? as u32;
        self.is_stated[index] |= bits.mask() as u32;
        Some(())
    }

    fn cell(
        &mut self,
        table: &Table,
        index: usize,
        column: &str,
        at: usize,
        scanner: &mut Scanner,
    ) -> Result<()> {
        let rows = self.tables.entry(table.name).or_default();
        rows.extend((rows.len()..=index).map(|row| {
            Row {
                name: Vec::new(),
                values: table
                    .columns
                    .iter()
                    .map(|it| (it.default)(row as u32))
                    .collect(),
            }
        }));
        match table.columns.iter().position(|it| it.name == column) {
            Some(place) => rows[index].values[place] = table.columns[place].values.read(scanner)?,
            None if column == "NAME" && table.has_names => rows[index].name = scanner.string()?,
            None => {
                return Err(Error::unknown(
                    at,
                    "column",
                    column,
                    table.columns.iter().map(|it| it.name),
                ));
            }
        }
        Ok(())
    }

    pub(super) fn stated(&self, member: &str, field: &str) -> Option<u32> {
        let (index, bits) = self.find(member, field)?;
        (bits.get(self.is_stated[index].into()) != 0).then(|| self.get(member, field))
    }

    /// Sets a field of the member's word `index`, if the stage has it and no setting has.
    fn suggest(&mut self, member: &str, index: usize, field: &str, value: u32) {
        if let Some((first, bits)) = self.find(member, field)
            && bits.get(self.is_stated[first + index].into()) == 0
            && let Some(word) = bits.set(self.words[first + index].into(), value)
        {
            self.words[first + index] = word as u32;
        }
    }

    /// Fills in what follows from a program, whose counts are in `register`.
    pub(super) fn derive(&mut self, register: &str, declaration: &Declaration, code: &[u8]) {
        self.derive_from_settings();
        // The inputs arrive in registers, a vertex's after its index.
        let attributes = self.get("NUM_SQ_VTX_SEMANTIC", "");
        let inputs = self
            .get("SPI_PS_IN_CONTROL_0", "NUM_INTERP")
            .max(attributes.saturating_add(1));
        self.suggest(register, 0, "NUM_GPRS", declaration.registers.max(inputs));
        self.suggest(register, 0, "STACK_SIZE", declaration.stack_entries);
        self.suggest(
            "DB_SHADER_CONTROL",
            0,
            "KILL_ENABLE",
            declaration.kills.into(),
        );
        let reads_block =
            |it: &Instruction| it.sources().any(|it| it.kind() == Some(SourceKind::Cache));
        if self.stage != Stage::Geometry && has_instruction(GshShader::chip(), code, reads_block) {
            self.suggest("MODE", 0, "", UNIFORM_BLOCK_MODE);
        }
    }

    fn derive_from_settings(&mut self) {
        let semantics =
            layout::members(self.stage).find(|it| it.1.name() == Some("SQ_VTX_SEMANTIC"));
        let attributes = self
            .rows(ATTRIB_VARS.name)
            .iter()
            .take(semantics.map_or(0, |it| it.1.words()));
        // The location is the last column.
        let locations: Vec<_> = attributes
            .filter_map(|it| it.values.last().copied())
            .collect();
        self.suggest("NUM_SQ_VTX_SEMANTIC", 0, "", locations.len() as u32);
        for (index, location) in locations.into_iter().enumerate() {
            self.suggest("SQ_VTX_SEMANTIC", index, "SEMANTIC_ID", location);
        }
        let cleared = u32::MAX.unbounded_shl(self.get("NUM_SQ_VTX_SEMANTIC", ""));
        self.suggest("SQ_VTX_SEMANTIC_CLEAR", 0, "CLEAR", cleared);
        self.suggest(
            "SPI_PS_IN_CONTROL_0",
            0,
            "NUM_INTERP",
            self.get("NUM_SPI_PS_INPUT_CNTL", ""),
        );

        // Each vector that the shader exports besides its position has a switch of its own.
        const OUTPUTS: &str = "PA_CL_VS_OUT_CNTL";
        let used: Vec<_> = layout::fields(OUTPUTS)
            .map(|it| it.0)
            .filter(|it| self.get(OUTPUTS, it) != 0)
            .collect();
        for name in used {
            let switches: &[_] = match name.split_once("_DIST_ENA_") {
                Some((_, "0" | "1" | "2" | "3")) => &["VS_OUT_CCDIST0_VEC_ENA"],
                Some(_) => &["VS_OUT_CCDIST1_VEC_ENA"],
                None if name.starts_with("USE_VTX") => {
                    &["VS_OUT_MISC_VEC_ENA", "VS_OUT_MISC_SIDE_BUS_ENA"]
                }
                None => &[],
            };
            switches
                .iter()
                .for_each(|it| self.suggest(OUTPUTS, 0, it, 1));
        }
    }

    /// The settings that give this header, without the comment sign.
    pub(super) fn settings(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut again = Self {
            tables: self.tables.clone(),
            ..Self::new(self.stage)
        };
        // A member's default follows only from those that precede it, or that are its own fields.
        let mut members: Vec<_> = layout::members(self.stage).collect();
        members.sort_by_key(|it| {
            !it.1
                .name()
                .is_some_and(|it| it.starts_with("NUM_") || it == "MODE")
        });
        for (first, member) in members {
            match member {
                Member::Words(name, count, _) => {
                    for index in 0..count {
                        let subscript = if count > 1 {
                            format!("[{index}]")
                        } else {
                            String::new()
                        };
                        again.list_word(
                            name,
                            &subscript,
                            first + index,
                            self.words[first + index],
                            &mut lines,
                        );
                    }
                }
                Member::Table(table) => list_table(table, self.rows(table.name), &mut lines),
                _ => {}
            }
        }
        lines
    }

    /// Lists the settings that make a word of this header `wanted`, and applies them.
    fn list_word(
        &mut self,
        name: &str,
        subscript: &str,
        index: usize,
        wanted: u32,
        lines: &mut Vec<String>,
    ) {
        let mut fields: Vec<_> = layout::fields(name).collect();
        let known = fields.iter().fold(0, |all, it| all | it.1.mask() as u32);
        if fields.is_empty() || (wanted ^ self.words[index]) & !known != 0 {
            fields = vec![("", WHOLE, whole_values(name))];
        }
        // A switch comes after the fields that would set it.
        fields.sort_by_key(|it| {
            (
                it.0.starts_with("VS_OUT_") && it.0.ends_with("_ENA"),
                it.1.0,
            )
        });
        self.derive_from_settings();
        for (field, bits, values) in fields {
            let value = bits.get(wanted.into());
            let follows_code =
                name == "MODE" || matches!(field, "NUM_GPRS" | "STACK_SIZE" | "KILL_ENABLE");
            if follows_code || value != bits.get(self.words[index].into()) {
                let dot = if field.is_empty() { "" } else { "." };
                lines.push(format!(
                    "${name}{subscript}{dot}{field} = {}",
                    values.text(value)
                ));
                self.state(index, bits, value);
                self.derive_from_settings();
            }
        }
    }
}

fn list_table(table: &Table, rows: &[Row], lines: &mut Vec<String>) {
    for (index, row) in rows.iter().enumerate() {
        let mut line = |column: &str, text| {
            lines.push(format!(
                "${}[{index}].{} = {text}",
                table.name,
                column.to_ascii_lowercase()
            ))
        };
        if table.has_names {
            line("name", format!("\"{}\"", row.name.escape_ascii()));
        }
        for (column, &value) in table.columns.iter().zip(&row.values) {
            line(column.name, column.values.text(value));
        }
    }
}

fn whole_values(member: &str) -> Values {
    if member == "MODE" {
        MODES
    } else {
        Values::Integer
    }
}

impl Values {
    fn read(self, scanner: &mut Scanner) -> Result<u32> {
        let start = *scanner;
        let text = match scanner.peek() {
            b'"' => scanner.text()?,
            _ => scanner.until(b" \t").into(),
        };
        let text = text.to_ascii_lowercase();
        let number = integer(&text).and_then(|it| it.try_into().ok());
        let number = number
            .or(text.parse().ok().map(i32::cast_unsigned))
            .or(text.parse::<bool>().ok().map(u32::from));
        let found = match self {
            Self::Float if !text.starts_with("0x") => text.parse().ok().map(f32::to_bits),
            Self::Named(names) if number.is_none() => {
                // GX2's own names for vectors, and GLSL's long ones for square matrices.
                let square = ["2x2", "3x3", "4x4"].iter().any(|it| text.ends_with(it));
                let short = if square {
                    &text[..text.len() - 2]
                } else {
                    &text
                };
                let vector = short
                    .strip_prefix("float")
                    .filter(|it| !it.is_empty())
                    .map(|it| format!("vec{it}"));
                let name = vector.as_deref().unwrap_or(short);
                let value = names
                    .split(' ')
                    .position(|it| it.eq_ignore_ascii_case(name));
                return value
                    .map(|it| it as u32)
                    .ok_or_else(|| Error::unknown(start.at, "value", &text, names.split(' ')));
            }
            _ => number,
        };
        found.ok_or_else(|| start.expected("a number, `true` or `false`"))
    }

    fn text(self, value: u32) -> String {
        let name =
            |names: &'static str| names.split(' ').nth(value as usize).filter(|it| *it != "_");
        match self {
            Self::Named(names) if let Some(name) = name(names) => format!("\"{name}\""),
            Self::Float if f32::from_bits(value).is_finite() => {
                format!("{:?}", f32::from_bits(value))
            }
            Self::Integer if (-1..0x1_0000).contains(&value.cast_signed()) => {
                value.cast_signed().to_string()
            }
            _ => format!("{value:#x}"),
        }
    }
}
