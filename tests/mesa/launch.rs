//! Checks a dispatch that Mesa submitted against what the library says of the kernel.

use radeon_target::Isa;
use radeon_target::abi::{
    ArgumentValue, BoundBuffer, BufferSlot, EntryValue, LaunchValue, NdRange, RegisterBank,
};
use radeon_target::inspect::{CompiledObject, Kernel};

use crate::registers::*;
use crate::rig::{HostArgument, Mesa, Script};
use crate::submission::{Dispatch, Memory};

/// One launch that a host is to make.
pub struct Launch<'a> {
    pub object: &'a CompiledObject,
    pub kernel: &'a Kernel,
    pub arguments: Vec<HostArgument>,
    pub range: NdRange,
}

impl<'a> Launch<'a> {
    pub fn of_each_kernel(objects: &'a [CompiledObject]) -> Vec<Launch<'a>> {
        let of_object = |object: &'a CompiledObject| {
            object.kernels().iter().map(|it| Launch::plain(object, it))
        };
        objects.iter().flat_map(of_object).collect()
    }

    /// With arguments that differ from each other, and the largest group that the kernel allows.
    pub fn plain(object: &'a CompiledObject, kernel: &'a Kernel) -> Launch<'a> {
        use radeon_target::abi::ArgumentKind::*;
        let own = kernel.layout().unwrap().arguments().iter().zip(1..);
        let arguments = own.map(|(argument, mark): (_, u32)| match argument.kind() {
            Value | Sampler => HostArgument::Value(vec![mark as u8; argument.size() as usize]),
            Local => HostArgument::Local(20),
            _ => HostArgument::Buffer(mark.to_le_bytes().repeat(16)),
        });
        let largest = [*kernel.group_sizes(object.chip()).end(), 1, 1];
        let group = kernel
            .required_group_size()
            .map_or(largest, |it| it.to_array());
        Launch {
            object,
            kernel,
            arguments: arguments.collect(),
            range: NdRange::new(&group.map(|size| size * 2), &group).unwrap(),
        }
    }
}

/// Has a host make the launches, checks each, and returns how many it made.
pub fn check_on(mesa: Mesa, launches: &[Launch]) -> usize {
    let possible = |it: &&Launch| it.kernel.scratch() == 0 || mesa.has_scratch();
    let launches: Vec<_> = launches.iter().filter(possible).collect();
    let mut script = Script::new();
    for same in launches.chunk_by(|a, b| std::ptr::eq(a.object, b.object)) {
        script.build("binary", &same[0].object.to_clover().unwrap());
        for launch in same {
            script.launch(launch.kernel.name(), &launch.arguments, &launch.range);
        }
    }
    let mut waiting = launches.iter();
    script.run(mesa, |dispatch, memory| {
        let launch = waiting.next().expect("one dispatch too many");
        let view = View::new(launch.object, launch.kernel, dispatch, memory);
        let context = format!("{mesa}, kernel {}", launch.kernel.name());
        view.check_code(launch, &context);
        view.check_launch(launch, &context);
    });
    assert_eq!(waiting.len(), 0, "{mesa} dropped launches");
    launches.len()
}

/// A dispatch as the code of `kernel` sees it, by the library's account.
pub struct View<'a> {
    object: &'a CompiledObject,
    kernel: &'a Kernel,
    dispatch: &'a Dispatch,
    memory: &'a Memory,
    is_gcn: bool,
}

impl<'a> View<'a> {
    pub fn new(
        object: &'a CompiledObject,
        kernel: &'a Kernel,
        dispatch: &'a Dispatch,
        memory: &'a Memory,
    ) -> View<'a> {
        View {
            object,
            kernel,
            dispatch,
            memory,
            is_gcn: object.chip().isa() == Isa::Gcn,
        }
    }

    fn register(&self, address: u32) -> u32 {
        let value = self.dispatch.registers.get(&address);
        *value.unwrap_or_else(|| panic!("Mesa did not write register {address:#x}"))
    }

    /// The address in the first two registers of `value`, if the kernel asks for it.
    fn address_in(&self, value: EntryValue) -> Option<u64> {
        let place = (self.kernel.entry_registers().iter()).find(|it| it.value() == value)?;
        assert!(place.is_set() && place.bank() == RegisterBank::Sgpr);
        let [low, high] =
            [0, 1].map(|i| self.register(COMPUTE_USER_DATA_0 + 4 * (place.register() + i)));
        Some(u64::from(high & 0xffff) << 32 | u64::from(low))
    }

    /// Where `buffer` is on TeraScale; every slot that the library names for it must agree.
    fn bound(&self, buffer: BoundBuffer) -> u64 {
        let bindings = self.object.processor().abi().bindings().iter();
        let mut addresses = bindings.filter(|it| it.buffer() == buffer).map(|binding| {
            match (binding.slot(), binding.index()) {
                (BufferSlot::ConstantBuffer, 0) => self.dispatch.addresses[&ALU_CONST_CACHE_LS_0],
                (BufferSlot::Rat, 0) => self.dispatch.addresses[&CB_COLOR0_BASE],
                (BufferSlot::FetchBuffer, index) => {
                    let fetch = self.dispatch.fetch_buffers[&index];
                    assert!(
                        fetch.stride == binding.stride() && fetch.size > 0,
                        "{binding:?}"
                    );
                    fetch.address
                }
                _ => panic!("Mesa binds nothing at {binding:?}"),
            }
        });
        let first = addresses.next().unwrap();
        assert!(addresses.all(|address| address == first), "{buffer:?}");
        first
    }

    /// The address of the argument buffer, unless the kernel does without it.
    pub fn arguments(&self) -> Option<u64> {
        match self.is_gcn {
            true => self.address_in(EntryValue::Arguments),
            false => Some(self.bound(BoundBuffer::Arguments)),
        }
    }

    /// The address in the submission's memory to which a kernel's pointer leads.
    pub fn follow(&self, pointer: u64) -> u64 {
        match self.is_gcn {
            true => pointer,
            false => self.bound(BoundBuffer::GlobalPool) + pointer,
        }
    }

    fn entry(&self) -> u64 {
        if !self.is_gcn {
            return self.dispatch.addresses[&SQ_PGM_START_LS];
        }
        let [low, high] = [COMPUTE_PGM_LO, COMPUTE_PGM_HI].map(|it| u64::from(self.register(it)));
        low << 8 | high << 40
    }

    /// The card starts at the kernel's code, and each address in that leads to the right bytes.
    fn check_code(&self, launch: &Launch, context: &str) {
        let (entry, kernel) = (self.entry(), self.kernel);
        let text = entry - kernel.entry_offset();
        // Mesa binds global memory and the code along with the first buffer.
        if !self.is_gcn
            && launch
                .arguments
                .iter()
                .any(|it| matches!(it, HostArgument::Buffer(_)))
        {
            assert_eq!(self.bound(BoundBuffer::Code), text, "{context}");
        }
        self.check_section(kernel.section(), text, &mut Vec::new(), context);
        let uploaded =
            &self.object.sections()[kernel.section()].bytes()[kernel.entry_offset() as usize..];
        assert!(uploaded.starts_with(kernel.code()), "{context}");
    }

    /// The section lies at `address`, and so in turn does each one that it refers to.
    fn check_section(
        &self,
        index: usize,
        address: u64,
        seen: &mut Vec<(usize, u64)>,
        context: &str,
    ) {
        const ABS32_LO: u32 = 1;
        const ABS64: u32 = 3;
        if let Some(&(_, known)) = seen.iter().find(|(other, _)| *other == index) {
            return assert_eq!(known, address, "{context}");
        }
        seen.push((index, address));
        let section = &self.object.sections()[index];
        let mut found = self.memory.read(address, section.bytes().len()).to_vec();
        for relocation in section.relocations().iter().filter(|_| self.is_gcn) {
            let size = if relocation.kind() == ABS64 { 8 } else { 4 };
            let place = relocation.offset() as usize..relocation.offset() as usize + size;
            found[place.clone()].copy_from_slice(&section.bytes()[place.clone()]);
            if let (ABS32_LO | ABS64, Some((target, offset))) =
                (relocation.kind(), relocation.target())
            {
                let addend = u32::from_le_bytes(*found[place].first_chunk().unwrap());
                let low = self.memory.number(address + relocation.offset(), 4) as u32;
                let start = low.wrapping_sub(addend).wrapping_sub(offset as u32);
                self.check_section(
                    target,
                    address >> 32 << 32 | u64::from(start),
                    seen,
                    context,
                );
            }
        }
        assert!(found == section.bytes(), "{context}: {}", section.name());
    }

    fn check_launch(&self, launch: &Launch, context: &str) {
        let (range, abi) = (&launch.range, self.object.processor().abi());
        assert_eq!(
            self.dispatch.groups,
            range.get(LaunchValue::GroupCount),
            "{context}"
        );
        let first = if self.is_gcn {
            COMPUTE_NUM_THREAD_X
        } else {
            SPI_COMPUTE_NUM_THREAD_X
        };
        let group = [0, 4, 8].map(|step| self.register(first + step) & 0xffff);
        assert_eq!(group, range.get(LaunchValue::LocalSize), "{context}");
        if let Some(address) = self.address_in(EntryValue::DispatchPacket) {
            let ours = abi.fill_dispatch_packet(range);
            for field in abi.dispatch_packet() {
                let (offset, size) = (
                    field.offset() as usize,
                    (field.width() * field.count()) as usize,
                );
                let found = self.memory.read(address + offset as u64, size);
                assert_eq!(found, &ours[offset..][..size], "{context}: {field:?}");
            }
        }
        let local_arguments = self.check_arguments(launch, context);
        self.check_resources(local_arguments, context);
    }

    /// Mesa's buffer is the one that the library fills. Returns the bytes of local arguments.
    fn check_arguments(&self, launch: &Launch, context: &str) -> u32 {
        let (layout, buffer) = (self.kernel.layout().unwrap(), self.arguments());
        let pairs = layout.arguments().iter().zip(&launch.arguments);
        let values = pairs.map(|(argument, given)| match (given, buffer) {
            (HostArgument::Value(bytes), _) => ArgumentValue::Bytes(bytes),
            (HostArgument::Local(size), _) => ArgumentValue::Local(*size),
            (HostArgument::Null, _) | (_, None) => ArgumentValue::Address(0),
            (HostArgument::Buffer(bytes), Some(buffer)) => {
                let slot = buffer + u64::from(argument.offset());
                let pointer = self.memory.number(slot, argument.size());
                let found = self.memory.read(self.follow(pointer), bytes.len());
                assert_eq!(found, bytes, "{context}: {argument:?}");
                ArgumentValue::Address(pointer)
            }
        });
        let ours = layout
            .fill(&launch.range, &values.collect::<Vec<_>>())
            .unwrap();
        if let Some(buffer) = buffer {
            let found = self.memory.read(buffer, ours.bytes().len());
            assert_eq!(found, ours.bytes(), "{context}: {layout:#?}");
        }
        ours.local_memory()
    }

    /// The stated words are programmed, and the memory that Mesa allots is enough.
    fn check_resources(&self, local_arguments: u32, context: &str) {
        let (kernel, chip) = (self.kernel, self.object.chip());
        for word in kernel.register_words() {
            let (mask, expected) = match word.name() {
                "COMPUTE_PGM_RSRC1" => (!0, word.value()),
                // Mesa adds to the local memory in the upper bits.
                "COMPUTE_PGM_RSRC2" => (0x7fff, word.value() & 0x7fff),
                // No kernel gets fewer registers or stack entries than the first.
                "SQ_PGM_RESOURCES_LS" => {
                    let first = self.object.kernels()[0].register_words()[0].value();
                    let larger = |mask: u32| (word.value() & mask).max(first & mask);
                    (0xffff, larger(0xff) | larger(0xff00))
                }
                _ => continue,
            };
            assert_eq!(self.register(word.address()) & mask, expected, "{context}");
        }
        let needed = kernel.local_memory() + local_arguments;
        if !self.is_gcn {
            return assert_eq!(
                self.register(SQ_LDS_ALLOC) & 0x3fff,
                needed / 4,
                "{context}"
            );
        }
        let block = if chip.name() == "tahiti" { 256 } else { 512 };
        let allotted = (self.register(COMPUTE_PGM_RSRC2) >> 15 & 0x1ff) * block;
        assert!(
            (needed..needed + 2 * block).contains(&allotted),
            "{context}: {allotted}"
        );
        if kernel.scratch() > 0 {
            let for_a_wave = (self.register(COMPUTE_TMPRING_SIZE) >> 12) * 1024;
            assert!(for_a_wave >= kernel.scratch() * 64, "{context}");
            let scratch = self.address_in(EntryValue::ScratchDescriptor).unwrap();
            self.memory.read(scratch, for_a_wave as usize);
        }
    }
}

/// Launches each kernel of `objects`, which are for one chip, on both versions of Mesa.
pub fn check_all(objects: &[CompiledObject]) {
    let launches = Launch::of_each_kernel(objects);
    let made = Mesa::each(objects[0].chip()).map(|mesa| check_on(mesa, &launches));
    assert!(made[1] > 0 && made[1] == launches.len());
}
