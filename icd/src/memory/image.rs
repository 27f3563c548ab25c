//! The format and the shape of an image.

use opencl_sys::*;
use radeon_target::abi::{ChannelOrder, ChannelType, Image, ImageType};

use super::{Layout, Region};
use crate::context::Context;
use crate::device::{Device, MAX_IMAGE_DEPTH, MAX_IMAGE_SIDE};
use crate::error::{Result, ensure};
use crate::host::Span;
use crate::info::Info;

#[derive(Clone, Copy, PartialEq)]
pub struct Format {
    pub order: ChannelOrder,
    pub channel_type: ChannelType,
}

impl Format {
    pub fn all() -> impl Iterator<Item = Format> {
        ChannelOrder::ALL.iter().flat_map(|&order| {
            let types = ChannelType::ALL.iter().filter(move |&&it| order.admits(it));
            types.map(move |&channel_type| Format {
                order,
                channel_type,
            })
        })
    }

    pub fn new(format: cl_image_format) -> Result<Format> {
        let (order, ty) = (format.image_channel_order, format.image_channel_data_type);
        let is_packed = [CL_RGB, CL_RGBx].contains(&order)
            && matches!(
                ty,
                CL_UNORM_SHORT_565 | CL_UNORM_SHORT_555 | CL_UNORM_INT_101010
            );
        ensure(!is_packed, CL_IMAGE_FORMAT_NOT_SUPPORTED)?;
        let found =
            Format::all().find(|it| (it.order.code(), it.channel_type.code()) == (order, ty));
        found.ok_or(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)
    }

    pub fn to_c(self) -> cl_image_format {
        cl_image_format {
            image_channel_order: self.order.code(),
            image_channel_data_type: self.channel_type.code(),
        }
    }

    pub fn pixel_size(self) -> usize {
        self.order.channels() * self.channel_type.bytes()
    }
}

#[derive(Clone, Copy)]
pub struct ImageShape {
    pub ty: ImageType,
    pub format: Format,
    /// Pixels along each coordinate, with an array's layers last; 1 where it has none.
    size: [usize; 3],
    layout: Layout,
}

impl ImageShape {
    /// The image that `description` asks for, laid out as the application's memory is.
    pub fn new(
        context: &Context,
        format: Format,
        description: &cl_image_desc,
        has_host_pointer: bool,
    ) -> Result<ImageShape> {
        let &cl_image_desc {
            image_width: width,
            image_height: height,
            image_array_size: layers,
            image_row_pitch: row_pitch,
            image_slice_pitch: slice_pitch,
            ..
        } = description;
        let ty = ImageType::from_code(description.image_type).ok_or(CL_INVALID_IMAGE_DESCRIPTOR)?;
        let size = match ty {
            ImageType::Image1dArray => [width, layers, 1],
            ImageType::Image2d => [width, height, 1],
            ImageType::Image2dArray => [width, height, layers],
            ImageType::Image3d => [width, height, description.image_depth],
            _ => [width, 1, 1],
        };
        let is_valid = !size.contains(&0)
            && (description.num_mip_levels, description.num_samples) == (0, 0)
            && description.buffer.is_null() != (ty == ImageType::Image1dBuffer)
            && (has_host_pointer || (row_pitch, slice_pitch) == (0, 0))
            && row_pitch.is_multiple_of(format.pixel_size());
        ensure(is_valid, CL_INVALID_IMAGE_DESCRIPTOR)?;
        let fits = context.devices.iter().any(|it| fits(it, ty, format, size));
        ensure(fits, CL_INVALID_IMAGE_SIZE)?;
        let slice_pitch = if has_slices(ty) { slice_pitch } else { 0 };
        let layout = pitched(ty, format, size, row_pitch, slice_pitch);
        let layout = layout.map_err(|_| CL_INVALID_IMAGE_DESCRIPTOR)?;
        Ok(ImageShape {
            ty,
            format,
            size,
            layout,
        })
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The same image with no gaps, as a kernel takes it.
    pub fn packed(self) -> ImageShape {
        ImageShape {
            layout: self.layout.packed(),
            ..self
        }
    }

    /// The size of the buffer in which a kernel takes it.
    pub fn buffer_size(&self) -> usize {
        Image::HEADER_BYTES + self.layout.packed().extent().next_multiple_of(4)
    }

    /// Starts such a buffer, and returns the place for its pixels.
    pub fn write_header(&self, buffer: &Span) -> Span {
        let size = self.size.map(|it| it as u32);
        let Format {
            order,
            channel_type,
        } = self.format;
        let header = Image::header(self.ty, &size[..self.ty.coordinates()], order, channel_type)
            .expect("the driver's limits are within the library's");
        buffer.fill(0, &header, header.len());
        let pixels = buffer.part(header.len(), self.layout.packed().extent());
        pixels.expect("the buffer has the stated size")
    }

    /// All of it, given its pixels.
    pub fn whole(&self, pixels: &Span) -> Region {
        Region::new(pixels, self.layout, [0; 3]).expect("the pixels have the image's extent")
    }

    pub fn region(&self, pixels: &Span, origin: [usize; 3], size: [usize; 3]) -> Result<Region> {
        let is_inside = |axis: usize| origin[axis].saturating_add(size[axis]) <= self.size[axis];
        ensure((0..3).all(is_inside), CL_INVALID_VALUE)?;
        let in_bytes = |[x, y, z]: [usize; 3]| [x * self.format.pixel_size(), y, z];
        let [row_pitch, slice_pitch] = self.layout.pitches();
        Region::new(
            pixels,
            Layout::new(in_bytes(size), row_pitch, slice_pitch)?,
            in_bytes(origin),
        )
    }

    /// How the application lays out `size` of its pixels, with these pitches.
    pub fn host_layout(
        &self,
        size: [usize; 3],
        row_pitch: usize,
        slice_pitch: usize,
    ) -> Result<Layout> {
        ensure(has_slices(self.ty) || slice_pitch == 0, CL_INVALID_VALUE)?;
        pitched(self.ty, self.format, size, row_pitch, slice_pitch)
    }

    /// Its row pitch and slice pitch, as OpenCL defines them.
    pub fn pitches(&self) -> [usize; 2] {
        let [row_pitch, slice_pitch] = self.layout.pitches();
        match self.ty {
            ImageType::Image1dArray => [row_pitch; 2],
            ty if has_slices(ty) => [row_pitch, slice_pitch],
            _ => [row_pitch, 0],
        }
    }

    /// Its bytes, with the gap after the last row.
    pub fn pitched_size(&self) -> usize {
        self.layout.pitches()[1] * self.size[2]
    }

    pub fn info(&self, name: cl_image_info) -> Result<Info> {
        use ImageType::*;
        let [width, second, third] = self.size;
        Ok(match (name, self.ty) {
            (CL_IMAGE_FORMAT, _) => {
                Info::list([self.format.order.code(), self.format.channel_type.code()])
            }
            (CL_IMAGE_ELEMENT_SIZE, _) => self.format.pixel_size().into(),
            (CL_IMAGE_ROW_PITCH, _) => self.pitches()[0].into(),
            (CL_IMAGE_SLICE_PITCH, _) => self.pitches()[1].into(),
            (CL_IMAGE_WIDTH, _) => width.into(),
            (CL_IMAGE_HEIGHT, Image2d | Image2dArray | Image3d)
            | (CL_IMAGE_ARRAY_SIZE, Image1dArray) => second.into(),
            (CL_IMAGE_DEPTH, Image3d) | (CL_IMAGE_ARRAY_SIZE, Image2dArray) => third.into(),
            (CL_IMAGE_HEIGHT | CL_IMAGE_DEPTH | CL_IMAGE_ARRAY_SIZE, _) => 0usize.into(),
            (CL_IMAGE_NUM_MIP_LEVELS | CL_IMAGE_NUM_SAMPLES, _) => 0u32.into(),
            _ => return Err(CL_INVALID_VALUE),
        })
    }
}

/// Whether OpenCL gives it a slice pitch.
fn has_slices(ty: ImageType) -> bool {
    matches!(
        ty,
        ImageType::Image1dArray | ImageType::Image2dArray | ImageType::Image3d
    )
}

fn pitched(
    ty: ImageType,
    format: Format,
    [x, y, z]: [usize; 3],
    row_pitch: usize,
    slice_pitch: usize,
) -> Result<Layout> {
    let size = [
        x.checked_mul(format.pixel_size()).ok_or(CL_INVALID_VALUE)?,
        y,
        z,
    ];
    match ty {
        // Its layers are the rows of the box, but OpenCL spaces them by the slice pitch.
        ImageType::Image1dArray if slice_pitch != 0 => {
            ensure(
                row_pitch == 0 || (size[0]..=slice_pitch).contains(&row_pitch),
                CL_INVALID_VALUE,
            )?;
            Layout::new(size, slice_pitch, 0)
        }
        _ => Layout::new(size, row_pitch, slice_pitch),
    }
}

fn fits(device: &Device, ty: ImageType, format: Format, size: [usize; 3]) -> bool {
    let most = match ty {
        ImageType::Image1dBuffer => [device.max_image_buffer_width(), 1, 1],
        ImageType::Image1dArray => [MAX_IMAGE_SIDE, MAX_IMAGE_DEPTH, 1],
        ImageType::Image3d => [MAX_IMAGE_DEPTH; 3],
        _ => [MAX_IMAGE_SIDE, MAX_IMAGE_SIDE, MAX_IMAGE_DEPTH],
    };
    size.iter().zip(most).all(|(&side, most)| side <= most)
        && size.iter().product::<usize>() * format.pixel_size() <= device.max_image_bytes()
}
