//! From text to chips.

use proptest::prelude::*;
use radeon_target::identify::identify;
use radeon_target::{Chip, Generation, Processor, Subtarget};

use crate::{chip, golden_rows, seeded};

/// The answer in the notation of device_strings.tsv.
fn answer(text: &str) -> String {
    let found = identify(text);
    let mut names: Vec<_> = found.chips().iter().map(|chip| chip.name()).collect();
    names.extend(found.may_be_newer().then_some("other"));
    if names.is_empty() {
        "none".into()
    } else {
        names.join("|")
    }
}

fn assert_answers(cases: &[(&str, &str)]) {
    let wrong = cases
        .iter()
        .filter(|(text, expected)| answer(text) != *expected);
    let wrong: Vec<_> = wrong
        .map(|(text, expected)| format!("{text}: {}, not {expected}", answer(text)))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_recorded_string_gives_its_chips() {
    let rows = golden_rows("device_strings.tsv");
    assert_eq!(rows.len(), 131);
    assert_answers(
        &rows[1..]
            .iter()
            .map(|row| (&*row[0], &*row[1]))
            .collect::<Vec<_>>(),
    );
}

#[test]
fn every_pci_id_resolves_in_every_spelling() {
    let rows = golden_rows("chips.tsv");
    let mut ids: Vec<_> = rows
        .iter()
        .flat_map(|row| row[9].split(' ').map(|id| (id, &*row[0])))
        .collect();
    assert_eq!(ids.len(), 454);
    ids.extend([("9513", "rv670"), ("6609", "oland"), ("664d", "bonaire")]);
    for (id, name) in ids {
        let upper = id.to_uppercase();
        for text in [
            format!("1002:{id}"),
            format!("0x{id}"),
            format!("0x1002:0x{upper}"),
            format!("1002 {id}"),
            format!("01:00.0 0300: 1002:{id} (rev 81)"),
            format!(r"PCI\VEN_1002&DEV_{upper}&SUBSYS_0B001002&REV_00"),
            format!("pci:v00001002d0000{upper}sv00001002sd00000B00bc03sc00i00"),
            format!("vgapci0@pci0:1:0:0: class=0x030000 card=0x0b001002 chip=0x{id}1002 rev=0x00"),
            format!("Vendor ID: 0x1002, Device ID: 0x{id}"),
        ] {
            assert_eq!(identify(&text).chips(), [chip(name)], "{text}");
        }
        assert!(identify(id).chips().contains(&chip(name)), "{id}");
        assert_eq!(answer(&format!("10de:{id}")), "none");
    }
}

#[test]
fn every_product_and_alias_finds_its_chip() {
    for chip in Chip::all() {
        for name in chip.products().iter().chain(chip.aliases()) {
            assert!(identify(name).chips().contains(&chip), "{name}");
        }
    }
}

#[test]
fn consoles() {
    assert_answers(&[
        ("1002:9920", "liverpool"),
        ("AMD LIVERPOOL (DRM 3.42.0, LLVM 12.0.1)", "liverpool"),
        (
            "Advanced Micro Devices, Inc. [AMD/ATI] Liverpool [Playstation 4 APU]",
            "liverpool",
        ),
        ("PS4 Pro", "none"),
        ("PlayStation 4 Pro", "none"),
        ("Liverpool Street", "none"),
        ("AMD Latte", "latte"),
        ("GPU7", "latte"),
        ("GPU 7", "none"),
        ("GPU7: Tahiti", "tahiti"),
        ("caffe latte", "none"),
    ]);
}

#[test]
fn code_names_in_numbered_lists() {
    assert_answers(&[
        ("#1 Pitcairn 2048MB", "pitcairn"),
        ("1) Tahiti - 3072 MB", "tahiti"),
        ("0  Tahiti  32 CUs", "tahiti"),
        ("1. Capeverde, 10 compute units", "verde"),
        ("2: Spectre (512 MB)", "kaveri"),
        ("Device[0]: Hawaii 4GB", "hawaii"),
        ("[0] Spectre (gpu)", "kaveri"),
        ("3. Palm trees", "none"),
        ("0: Park, Main Street", "none"),
        ("Cypress 16 MB memory", "none"),
    ]);
}

#[test]
fn llvms_triples_name_devices() {
    for (triple, name) in [
        ("amdgpu7.01-amd-amdhsa", "hawaii"),
        ("amdgpu6.00-unknown-unknown", "tahiti"),
        ("AMDGPU7.04", "bonaire"),
    ] {
        assert_eq!(Subtarget::new(triple, "").unwrap().chip(), Some(chip(name)));
        assert_eq!(answer(triple), name);
        assert_eq!(answer(&format!("target triple = \"{triple}\"")), name);
    }
    let chips = |list| Subtarget::resolve_list(list, "").unwrap();
    assert_eq!(chips("amdgpu6-mesa-mesa3d"), chips("southern-islands"));
}

#[test]
fn what_these_chips_lack_is_told_so() {
    for (device, features, why) in [
        ("gfx700:xnack+", "", "`xnack` is a feature of newer GPUs"),
        (
            "amdgcn-amd-amdhsa--gfx701:sramecc-",
            "",
            "`sramecc` is a feature of newer GPUs",
        ),
        (
            "hawaii",
            "+debug,-xnack",
            "`xnack` is a feature of newer GPUs",
        ),
        (
            "amdgpu7.01-amd-amdhsa:xnack+",
            "",
            "`xnack` is a feature of newer GPUs",
        ),
        ("gfx906:xnack+", "", "too new"),
        ("amdgpu9.0a-amd-amdhsa", "", "too new"),
        ("amdgpu10.3-amd-amdhsa", "", "too new"),
        ("gfx705", "", "no known chip has"),
        ("amdgpu7.05-amd-amdhsa", "", "no known chip has"),
    ] {
        let alone = Subtarget::resolve(device, features).unwrap_err();
        let listed = Subtarget::resolve_list(device, features).unwrap_err();
        for error in [alone, listed] {
            assert!(
                error.message().contains(why) && error.suggestion().is_none(),
                "{device}: {error}"
            );
        }
    }
}

#[test]
fn names_as_people_and_tools_write_them() {
    assert_answers(&[
        ("hd5870", "cypress"),
        ("5870", "cypress"),
        ("radeon 5870", "cypress"),
        ("RadeonHD5870", "cypress"),
        ("ATI Radeon(TM) HD 5870", "cypress"),
        ("AMD Radeon™ HD-5870 Eyefinity 6", "cypress"),
        ("Sapphire Radeon HD 5870 Vapor-X 1GB", "cypress"),
        ("ATI Radeon HD 5870 OpenGL Engine", "cypress"),
        ("ATI FirePro 3D V7800 (FireGL)", "cypress"),
        ("ATI Radeon HD 5800 Series", "cypress"),
        ("ATI Radeon HD 5870 Mobility", "juniper"),
        ("ATI Mobility Radeon HD 5800 Series", "juniper"),
        ("hd5870m", "juniper"),
        ("HD 5650", "redwood"),
        ("HD 7870", "pitcairn"),
        ("hd7870xt", "tahiti"),
        ("HD4870X2", "rv770"),
        ("r9290x", "hawaii"),
        ("R9-295 X2", "hawaii"),
        ("Radeon 280X", "tahiti"),
        ("6770", "juniper|caicos"),
        ("Intel HD Graphics 4000 + AMD Radeon HD 7670M", "turks"),
        (
            "AMD A10-7850K Radeon R7, 12 Compute Cores 4C+8G",
            "kaveri|other",
        ),
        ("AMD E-350 APU with Radeon HD 6310 Graphics", "palm"),
        (
            "ANGLE (AMD, AMD Radeon HD 6900 Series Direct3D11 vs_5_0 ps_5_0, D3D11)",
            "cayman",
        ),
        (
            "ANGLE (AMD, AMD Radeon R9 200 Series (0x00006798) Direct3D11 vs_5_0 ps_5_0)",
            "tahiti",
        ),
        (
            "  Device Name                                     Devastator",
            "aruba",
        ),
        (" `-- Device #0: Pitcairn", "pitcairn"),
        (
            "GPU0: Tahiti, 3072 MB available, 32 compute units",
            "tahiti",
        ),
        ("deviceName = AMD RADV HAWAII (LLVM 9.0.0)", "hawaii"),
        (
            "OpenGL renderer string: VERDE (, LLVM 15.0.7, DRM 2.50, 6.2.0)",
            "verde",
        ),
        (
            "01:00.0 Display controller: Advanced Micro Devices, Inc. [AMD/ATI] Device 6665",
            "hainan",
        ),
        (
            "0000:01:00.0 VGA compatible controller: ATI Technologies Inc Madison",
            "redwood",
        ),
        ("[    1.002123] [drm] Loading CAYMAN Microcode", "cayman"),
        (
            "Dec 25 10:02:11.5 host kernel: [drm] Loading CAYMAN Microcode",
            "cayman",
        ),
        ("12:30:01.1 [drm] Loading CAYMAN Microcode", "cayman"),
        ("Winter Park", "sumo2"),
        ("SuperSumo", "sumo|sumo2"),
        ("gfx601", "pitcairn|verde"),
        ("8", "cypress"),
        ("CAL target 13", "sumo"),
        ("CAL_TARGET_SUMO", "sumo2"),
        ("CAL_TARGET_770", "rv770"),
    ]);
}

#[test]
fn a_code_name_counts_as_a_field_of_another_tools_line() {
    assert_answers(&[
        (
            "* Device #2: Redwood, 256/512 MB allocatable, 5MCU",
            "redwood",
        ),
        (
            "* Device #1: Spectre, 256/1024 MB allocatable, 8MCU",
            "kaveri",
        ),
        ("Device #1: Cayman, 2048MB, 880Mhz, 24MCU", "cayman"),
        ("Bonaire (Graphics IP v7)", "bonaire"),
        ("Kalindi (Graphics IP v7)", "kabini"),
        ("Cape Verde (Graphics IP v6)", "verde"),
        (
            "OpenCL: AMD/ATI GPU 0: Scrapper (driver version 1800.8, 512MB)",
            "aruba",
        ),
        ("Using device: Hawaii (OpenCL 1.2)", "hawaii"),
        (
            "<pyopencl.Device 'Turks' on 'Clover' at 0x55d0c8a0>",
            "turks",
        ),
        (
            "[opencl_init] device 0 `Juniper' supports image sizes of 8192 x 8192",
            "juniper",
        ),
        ("Selected adapter: Tahiti XT, 3 GB", "tahiti"),
        ("input device 3: Cypress Keyboard, 2 buttons", "none"),
        ("Device name: Palm, Inc. Treo", "none"),
        ("Sun, 25 Dec 2022: the graphics device was reset", "none"),
        ("Hawaii (a state), 8 islands", "none"),
    ]);
}

#[test]
fn a_retail_name_may_have_a_suffix_that_no_list_has() {
    assert_answers(&[
        (
            "ANGLE (AMD, AMD Radeon HD 7340G Direct3D11 vs_5_0 ps_5_0, D3D11)",
            "palm",
        ),
        ("AMD Radeon HD 6320M", "palm"),
        ("AMD Radeon HD 8330G", "kabini"),
        ("AMD Radeon HD 7690A", "turks"),
        ("HD7950OC", "tahiti"),
        ("Radeon HD 4650AGP", "rv730"),
        // The HD 7670 is a card, and a G is the graphics of an APU.
        ("AMD Radeon HD 7670G", "none"),
    ]);
}

#[test]
fn a_gpu_that_is_too_new_or_too_old_is_told_so_with_no_near_miss() {
    let newer = "gfx803, GFX801, gfx900, gfx90a, gfx1030, gfx8, gfx11, gcn3, GCN 4, rdna2, polaris, \
        polaris10, tonga, Fiji, carrizo, vega20, navi 21, MI100, volcanic-islands, RX 580, rx480, \
        Radeon VII, Radeon R9 380, Radeon R9 Fury X, AMD Radeon Pro 5500M, AMD Radeon 780M";
    let newer = newer.split(", ").map(|name| (name, "too new"));
    for (name, verdict) in newer.chain(["rv370", "R520", "rs690"].map(|name| (name, "too old"))) {
        for error in [
            Subtarget::new(name, "").unwrap_err(),
            Subtarget::resolve(name, "").unwrap_err(),
            Subtarget::resolve_list(&format!("cedar:{name}"), "").unwrap_err(),
            name.parse::<Processor>().unwrap_err(),
            name.parse::<Generation>().unwrap_err(),
        ] {
            assert!(error.message().contains(verdict), "{name}: {error}");
            assert_eq!(error.suggestion(), None, "{name}");
        }
    }
    let line = "01:00.0 VGA compatible controller: [AMD/ATI] Ellesmere [Radeon RX 470/480]";
    let error = Subtarget::resolve_list(line, "").unwrap_err();
    assert!(error.message().contains("too new"), "{error}");
    for (slip, meant) in [("gfx604", "gfx600"), ("rv77", "rv770"), ("tahti", "tahiti")] {
        let error = Subtarget::resolve(slip, "").unwrap_err();
        assert_eq!(error.suggestion(), Some(meant), "{error}");
    }
}

#[test]
fn newer_older_and_foreign_things_give_nothing() {
    let texts = [
        "",
        "Radeon RX 5700 XT",
        "AMD Radeon RX 6750 XT",
        "Radeon 6950 XT",
        "AMD Radeon PRO W7900",
        "AMD Radeon Pro 5500M",
        "AMD Radeon 610M",
        "Radeon R9 285",
        "Radeon R9 380",
        "Radeon 7500",
        "Mobility Radeon 9600",
        "Radeon X1950 Pro",
        "Radeon HD 5871",
        "Intel(R) HD Graphics 4200",
        "Intel HD 4200",
        "HD 4600",
        "HD 3000",
        "NVIDIA GeForce 7950 GT",
        "AMD Ryzen R7 260",
        "AMD Radeon R7 Graphics (CARRIZO, DRM 3.35.0)",
        "AMD Radeon R9 200 Series (TONGA, DRM 3.35.0)",
        "Virtio-GPU Venus (AMD Radeon RX 6700 XT (RADV NAVI22))",
        "gfx803",
        "CAL target 16",
        "1002:67df",
        "Cypress Semiconductor Corp.",
        "Bus 001 Device 004: ID 04b4:6898 Cypress Semiconductor",
        "00:00.0 Host bridge: Advanced Micro Devices, Inc. [AMD] RS880 Host Bridge",
        "00:08.0 Encryption controller: Advanced Micro Devices, Inc. [AMD] Kabini/Mullins PSP",
        "00:01.1 Audio device: Advanced Micro Devices, Inc. [AMD/ATI] Kaveri HDMI/DP Audio Controller",
        "[Sun Dec 25 10:00:00 2022] [drm] radeon kernel modesetting enabled.",
        "Spectre V2 : Mitigation: Full AMD retpoline",
        "smpboot: CPU0: AMD Ryzen 5 3600 6-Core Processor",
    ];
    assert_answers(&texts.map(|text| (text, "none")));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn whatever_is_one_chip_is_a_device(
        text in "((radeon|hd|r9|amd|1002|0x|chip|cal|v0000|sumo|5870|6898|290x|m|é|[0-9]{1,12})[ :/(._]?){0,6}"
    ) {
        if let Some(chip) = identify(&text).chip() {
            prop_assert_eq!(Subtarget::resolve(&text, "")?.chip(), Some(chip));
        }
        if let Err(error) = Subtarget::resolve_list(&text, "") {
            prop_assert!(text.get(error.span()).is_some());
        }
    }
}
