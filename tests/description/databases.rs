//! `identify`, compared with the system's lists of PCI ids.

use radeon_target::Chip;
use radeon_target::identify::identify;

#[test]
fn lspci_lines_without_ids_agree_with_pci_ids() {
    let database = std::fs::read("/usr/share/misc/pci.ids").expect("install pci.ids");
    let database = String::from_utf8_lossy(&database);
    let amd = database
        .lines()
        .skip_while(|line| !line.starts_with("1002 "))
        .skip(1);
    let mut checked = 0;
    for line in amd.take_while(|line| line.starts_with(['\t', '#'])) {
        let Some((Ok(id), name)) = line[1..]
            .split_once("  ")
            .map(|(id, name)| (u16::from_str_radix(id, 16), name))
        else {
            continue;
        };
        let found = identify(&format!("Advanced Micro Devices, Inc. [AMD/ATI] {name}"));
        match Chip::from_pci_id(id) {
            Some(chip) => assert!(found.chips().contains(&chip), "{name}: {found:?}"),
            None => assert_eq!(found.chips(), [], "{name}"),
        }
        checked += 1;
    }
    assert!(checked > 900);
}

#[test]
fn the_drivers_marketing_names_agree_with_their_ids() {
    let database =
        std::fs::read_to_string("/usr/share/libdrm/amdgpu.ids").expect("install libdrm-common");
    let mut checked = 0;
    for line in database.lines().filter(|line| !line.starts_with('#')) {
        let [id, _, name] = line.split(",\t").collect::<Vec<_>>()[..] else {
            continue;
        };
        let found = identify(name);
        let names_no_model = name.ends_with("Graphics Adapter") || name.ends_with("E1 Graphics");
        match Chip::from_pci_id(u16::from_str_radix(id, 16).unwrap()) {
            Some(chip) => assert!(
                found.chips().contains(&chip) || names_no_model,
                "{name}: {found:?}"
            ),
            None => assert!(
                found.chips().is_empty() || found.may_be_newer(),
                "{name}: {found:?}"
            ),
        }
        checked += 1;
    }
    assert!(checked > 400);
}
