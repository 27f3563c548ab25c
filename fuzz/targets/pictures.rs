//! PNG files, and the buffers that stand for images.
#![no_main]

use radeon_target::abi::Image;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(picture) = Image::from_png(input) {
        assert_eq!(Image::from_png(&picture.to_png()), Ok(picture));
    } else if let Ok(image) = Image::from_buffer(input.into()) {
        let picture = Image::from_png(&image.to_png()).unwrap();
        assert_eq!(picture.size()[0], image.size()[0]);
    }
});
