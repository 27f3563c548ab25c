use super::*;
use crate::description::abi::NdRange;
use crate::engine::simulator::Simulator;
use crate::object::CompiledObject;
use crate::runtime::{Argument, Launch, LoadedProgram};

fn device(chip: &str) -> SimulatedDevice<'static> {
    Simulator::new().device(&Subtarget::new(chip, "").unwrap())
}

fn global(device: &mut dyn Device, size: u64) -> Buffer {
    (device.allocate("the buffer", BufferKind::Global, size)).unwrap()
}

#[test]
fn reads_and_writes_agree_with_a_vector_at_every_alignment() {
    let (mut device, mut random) = (device("cypress"), fastrand::Rng::with_seed(1));
    let (buffer, mut expected) = (global(&mut device, 23), [0; 23]);
    for start in 0..=23 {
        for end in start..=23 {
            let mut read = vec![0xaa; end - start];
            device.read(buffer, start as u64, &mut read).unwrap();
            assert_eq!(read, expected[start..end]);
            random.fill(&mut expected[start..end]);
            (device.write(buffer, start as u64, &expected[start..end])).unwrap();
        }
    }
    for offset in [22, 24, u64::MAX] {
        let error = device.write(buffer, offset, &[0; 2]).unwrap_err();
        assert!(matches!(error, DeviceError::OutOfRange { .. }), "{error}");
    }
}

#[test]
fn a_freed_address_is_reused_but_its_handle_is_not() {
    let (mut device, mut other) = (device("cypress"), device("cypress"));
    let [first, second] = [4, 4].map(|size| global(&mut device, size));
    let address = device.address(first).unwrap();
    assert_ne!(address, device.global_pool().start, "that is null");
    device.write(first, 0, &[1; 4]).unwrap();
    device.free(first).unwrap();

    let [large, small] = [GUARD + 1, 4].map(|size| global(&mut device, size));
    assert!(device.address(large).unwrap() > device.address(second).unwrap());
    assert_eq!(device.address(small), Ok(address));
    let mut bytes = [9; 4];
    device.read(small, 0, &mut bytes).unwrap();
    assert_eq!(bytes, [0; 4]);

    global(&mut other, 4);
    assert_eq!(device.free(first), Err(DeviceError::UnknownBuffer));
    assert_eq!(other.free(small), Err(DeviceError::UnknownBuffer));
}

#[test]
fn an_allocation_past_the_pool_is_refused() {
    for (chip, size) in [("cypress", 1 << 32), ("tahiti", 1 << 36), ("tahiti", !0)] {
        let result = device(chip).allocate("it", BufferKind::Global, size);
        assert!(matches!(result, Err(DeviceError::OutOfMemory { .. })));
    }
}

#[test]
fn a_device_and_what_lies_on_it_can_go_to_another_thread() {
    let (mut device, memory) = (device("cypress"), HostMemory::zeroed(3).unwrap());
    let program = LoadedProgram::load(&mut device, &stored("cypress")).unwrap();
    let buffer = device.attach("it", &memory).unwrap();
    let work = move || {
        device
            .write(buffer, 1, &[5])
            .and(program.unload(&mut device))
    };
    std::thread::spawn(work).join().unwrap().unwrap();
    let mut bytes = [9; 3];
    memory.read(0, &mut bytes).unwrap();
    assert_eq!(bytes, [0, 5, 0]);
}

#[test]
fn many_buffers_come_and_go_without_overlap_or_loss_of_addresses() {
    let (mut device, mut random) = (device("cypress"), fastrand::Rng::with_seed(1));
    let (empty, mut live) = (device.global_pool(), Vec::new());
    for number in 0..100_000u32 {
        let buffer = global(&mut device, 4 << random.u32(..12).saturating_sub(8).pow(2));
        device.write(buffer, 0, &number.to_le_bytes()).unwrap();
        live.push((buffer, number));
        if random.u8(..4) == 0 {
            device
                .free(live.swap_remove(random.usize(..live.len())).0)
                .unwrap();
        }
    }
    let mapped = Vec::from_iter(device.memory.buffers());
    assert!(mapped.is_sorted_by(|a, b| a.address + a.size + 2048 <= b.address));
    assert!(device.global_pool().end - empty.start < 1 << 30);
    for (buffer, number) in live {
        let mut bytes = [0; 4];
        device.read(buffer, 0, &mut bytes).unwrap();
        assert_eq!(u32::from_le_bytes(bytes), number);
        device.free(buffer).unwrap();
    }
    assert_eq!(device.global_pool(), empty);
}

#[test]
fn a_return_buffer_takes_no_memory() {
    let mut device = device("cypress");
    let buffer = device.allocate("it", BufferKind::Return, 1 << 32).unwrap();
    assert_eq!(device.memory.buffers().count(), 0);
    assert_eq!(
        device.read(buffer, 0, &mut [0]),
        Err(DeviceError::NotHostVisible)
    );
}

fn stored(chip: &str) -> CompiledObject {
    let root = env!("CARGO_MANIFEST_DIR");
    let bytes = std::fs::read(format!("{root}/tests/data/stored/mirror.{chip}.v1.o"));
    CompiledObject::parse(&bytes.unwrap()).unwrap()
}

#[test]
fn a_second_launch_does_not_read_the_code_again() {
    for chip in ["cypress", "tahiti"] {
        let device = &mut device(chip);
        let program = LoadedProgram::load(device, &stored(chip)).unwrap();
        let fill = |device: &mut dyn Device, pair: [f32; 2]| {
            let launch = Launch::new(&[1])
                .kernel("fill")
                .argument(Argument::buffer(&[0]));
            let outputs = program.launch(device, &launch.argument(Argument::value(&pair)));
            outputs.ok()?.buffer::<f32>(0)
        };
        assert_eq!(fill(device, [5.0, 2.0]), Some(vec![3.0]));
        // Behind the device's back, which only this test can do.
        for section in device.memory.buffers() {
            section
                .storage
                .write(0, &vec![0xff; section.size as usize])
                .unwrap();
        }
        assert_eq!(fill(device, [1.0, 8.0]), Some(vec![-7.0]));
        for section in Vec::from_iter(device.buffers.keys().copied()) {
            device.write(section, 0, &[0xff]).unwrap();
        }
        assert_eq!(fill(device, [1.0, 8.0]), None);
    }
}

#[test]
fn code_that_is_freed_or_may_change_is_decoded_anew() {
    const END: [u8; 4] = 0xbf81_0000u32.to_le_bytes();
    let submit = |device: &mut dyn Device, code| {
        let (entry, range) = (device.address(code).unwrap(), NdRange::new(&[1], &[1]));
        device.submit(&Dispatch::new(
            "k",
            "tahiti".parse().unwrap(),
            entry,
            range.unwrap(),
        ))
    };
    let device = &mut device("tahiti");
    let code = device.allocate("code", BufferKind::ReadOnly, 4).unwrap();
    device.write(code, 0, &END).unwrap();
    submit(device, code).unwrap();
    device.free(code).unwrap();
    let zeros = device.allocate("code", BufferKind::ReadOnly, 4).unwrap();
    submit(device, zeros).unwrap_err();

    let memory = HostMemory::zeroed(4).unwrap();
    let code = device.attach("code", &memory).unwrap();
    memory.write(0, &END).unwrap();
    submit(device, code).unwrap();
    memory.write(0, &[0xff; 4]).unwrap();
    submit(device, code).unwrap_err();
}

#[cfg(feature = "_llvm")]
mod launches {
    use inkwell::context::Context;

    use super::*;
    use crate::common::program::{Options, Source};
    use crate::description::abi::{ChannelOrder, ChannelType, Image, ImageType};
    use crate::pipeline::Codegen;
    use crate::runtime::Fault;
    use crate::toolchain::Environment;

    const ADD: &str = "kernel void add(global int *sum, global int *term) {
        if (sum) sum[get_global_id(0)] += term[get_global_id(0)];
    }";

    fn load(device: &mut dyn Device, source: &str) -> LoadedProgram {
        let options = Options::new().environment(&Environment::from_env().unwrap());
        let target = Codegen::with_options(device.subtarget(), options).unwrap();
        let context = Context::create();
        let module = target.load(&context, &Source::memory("k.cl", source));
        let output = target.compile(module.unwrap()).unwrap();
        LoadedProgram::load(device, &CompiledObject::parse(output.bytes()).unwrap()).unwrap()
    }

    fn add(sum: Buffer, terms: &[i32]) -> Launch {
        (Launch::new(&[terms.len() as u32]).argument(sum.into())).argument(Argument::buffer(terms))
    }

    fn words<const N: usize>(device: &dyn Device, buffer: Buffer) -> [i32; N] {
        let mut bytes = [[0; 4]; N];
        device.read(buffer, 0, bytes.as_flattened_mut()).unwrap();
        bytes.map(i32::from_le_bytes)
    }

    #[test]
    fn launches_share_a_buffer_and_leave_nothing_else_behind() {
        for chip in ["cypress", "tahiti"] {
            let device = &mut device(chip);
            let (program, sum) = (load(device, ADD), global(device, 8));
            program.launch(device, &add(sum, &[1, 2])).unwrap();
            let outputs = program.launch(device, &add(sum, &[10, 20])).unwrap();
            assert_eq!(words(device, sum), [11, 22], "{chip}");
            assert_eq!(outputs.bytes(0), None);
            assert_eq!(outputs.buffer(1), Some(vec![10, 20]));

            let twice = Launch::new(&[2]).argument(sum.into());
            (program.launch(device, &twice.argument(Argument::same(0)))).unwrap();
            assert_eq!(words(device, sum), [22, 44], "{chip}");

            let error = program.launch(device, &add(sum, &[0; 3])).unwrap_err();
            assert!(
                matches!(&error, RunError::Fault { fault: Fault::OutOfBounds { object, .. }, .. }
                    if object == "the buffer"),
                "{error}"
            );
            program.unload(device).unwrap();
            assert_eq!(Vec::from_iter(device.buffers.keys()), [&sum]);
            assert_eq!(device.memory.buffers().count(), 1);
        }
    }

    #[test]
    fn a_launch_refuses_what_is_not_on_its_device() {
        let (device, other) = (&mut device("cypress"), &mut device("cypress"));
        let (program, foreign) = (load(device, ADD), global(other, 4));
        let code = device.allocate("code", BufferKind::ReadOnly, 4).unwrap();
        let refusal = |device: &mut dyn Device, buffer| {
            let error = program.launch(device, &add(buffer, &[1])).unwrap_err();
            error.to_string()
        };
        assert!(refusal(device, foreign).contains("argument 0: the buffer has been freed"));
        assert!(refusal(device, code).contains("not allocated as a global buffer"));
        assert!(refusal(other, foreign).contains("loaded onto another device"));
    }

    #[test]
    fn an_image_on_the_device_is_checked() {
        let source =
            "kernel void k(image2d_t image, global int *o) { *o = get_image_width(image); }";
        let device = &mut device("tahiti");
        let image = Image::new(
            ImageType::Image2d,
            &[3, 2],
            ChannelOrder::Rgba,
            ChannelType::Float,
        );
        let image = image.unwrap().into_buffer();
        let (program, buffer) = (load(device, source), global(device, image.len() as u64));
        let launch = (Launch::new(&[1]).argument(buffer.into())).argument(Argument::buffer(&[0]));
        let error = program.launch(device, &launch).unwrap_err().to_string();
        assert!(error.contains("argument 0 must be an image"), "{error}");
        device.write(buffer, 0, &image).unwrap();
        let outputs = program.launch(device, &launch).unwrap();
        assert_eq!(outputs.buffer(1), Some(vec![3]));
    }
}
