//! Images through Clover, which takes them for buffers.

use radeon_target::abi::{
    Addressing, ChannelOrder, ChannelType, Filter, Image, ImageType, NdRange, Sampler,
};

use crate::rig::{HostArgument, Mesa, Script, chips, hex};
use crate::{binary, card, cl, options};

#[test]
fn a_host_passes_images_as_buffers_and_a_sampler_as_a_word() {
    let source = cl(
        "kernel void k(write_only image1d_t out, sampler_t sampler, read_only image1d_t in) {
        int x = get_global_id(0);
        write_imagef(out, x, read_imagef(in, sampler, x / 4.0f));
    }",
    );
    let row = |pixels: &[u8]| {
        let blank = Image::new(
            ImageType::Image1d,
            &[4],
            ChannelOrder::R,
            ChannelType::UnormInt8,
        );
        blank.unwrap().with_pixels(pixels).unwrap().into_buffer()
    };
    let sampler = Sampler::normalized(Addressing::Repeat, Filter::Linear);
    let arguments = [
        HostArgument::Buffer(row(&[0; 4])),
        HostArgument::Value(sampler.bits().to_le_bytes().into()),
        HostArgument::Buffer(row(&[10, 20, 40, 200])),
    ];
    for chip in chips() {
        let program = binary(&source, chip.name(), options()).to_clover().unwrap();
        for mesa in Mesa::each(chip) {
            let mut script = Script::new();
            script.build("binary", &program);
            script.launch("k", &arguments, &NdRange::new(&[4], &[4]).unwrap());
            script.say("read");
            let printed = script.run(mesa, |dispatch, memory| {
                card::execute(chip, dispatch, memory)
            });
            // Each pixel is the mean of two.
            assert_eq!(
                printed.lines().next(),
                Some(&*hex(&row(&[105, 15, 30, 120]))),
                "{mesa}"
            );
        }
    }
}
