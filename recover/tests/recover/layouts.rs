//! Whatever is planted comes back exactly.

use eii_constants::Origin;
use eii_recover::Package;
use rand::Rng;
use rand::seq::IndexedRandom;
use serde_json::json;

use crate::program::Program;
use crate::stand_in::{self, Field, Layout, MINUS_ONE, Shape, random};
use crate::{recovered, recovered_from, seeds};

#[test]
fn seeded_layouts_are_recovered_exactly() {
    for seed in seeds(40).chain([179, 184]) {
        let rng = &mut random(seed);
        let (id_base, count) = (usize::from(rng.random_ratio(1, 4)), *[60, 60, 60, 24, 64].choose(rng).unwrap());
        let (groups, layout) = (stand_in::groups(rng, count, id_base), Layout::random(rng, id_base));
        let (quota, slips, order) =
            (stand_in::quota(rng), stand_in::slips(rng), stand_in::comb(rng.random_range(2..7), id_base));
        let mut program = Program::new(*[0x40_0000, 0x100_0000, 0x1000_0000].choose(rng).unwrap(), 0x9000, 0x3_0000);
        stand_in::add_decoys(&mut program.rdata, rng);
        // Decoys right beside a table of an unknown size would rightly cast doubt on it.
        program.rdata.put(4, &[0; 1024]);
        let section = if rng.random() { &mut program.rdata } else { &mut program.data };
        let table = layout.put(section, &groups, rng);
        section.put(4, &[0; 1024]);
        table.inspect(|&table| program.refer(table));
        let mut width = || *[1, 2, 4][id_base..].choose(rng).unwrap();
        let addresses = [
            program.data.put_table(width(), &stand_in::quota_words(&quota)),
            program.rdata.put_table(width(), &slips),
            program.data.put_table(width(), &order),
        ];
        stand_in::add_decoys(&mut program.data, rng);

        let (tables, constants) = recovered(&program);
        let context =
            |name: &str| format!("seed {seed}, {count} groups, {layout:?}: {name} {}", tables[name]["status"]);
        assert!(
            constants.groups.is_some_and(|found| found.list == groups && found.id_base == id_base),
            "{}",
            context("groups")
        );
        assert!(table.is_none_or(|table| tables["groups"]["address"] == table), "{}", context("groups"));
        let values = [("quota", json!(quota)), ("slip_array", json!(slips)), ("fill_order", json!(order))];
        for ((name, value), address) in values.into_iter().zip(addresses) {
            assert!(tables[name]["value"] == value && tables[name]["address"] == address, "{} {value}", context(name));
        }
    }
}

/// With no padding, the end of each list is the start of another, so the pointers pair up in many ways.
#[test]
fn start_and_end_pointers_are_told_apart_in_any_order() {
    let fields = [Field::Pointer(0), Field::Pointer(1), Field::End(0), Field::End(1)];
    let choices = (0..256).map(|digits: usize| [0, 2, 4, 6].map(|shift| fields[digits >> shift & 3]));
    for (fields, seed) in choices.filter(|chosen| fields.iter().all(|field| chosen.contains(field))).zip(0..) {
        for (reversed, bad_first) in [(false, false), (false, true), (true, false), (true, true)] {
            let layout =
                Layout { shape: Shape::Structs(fields.into()), align: 1, reversed, bad_first, ..Layout::likely() };
            let (mut program, rng) = (Program::new(0x40_0000, 0x9000, 0x3_0000), &mut random(seed));
            let groups = stand_in::groups(rng, 12, 0);
            layout.put(&mut program.rdata, &groups, rng);
            let (tables, constants) = recovered(&program);
            assert!(
                constants.groups.is_some_and(|found| found.list == groups),
                "{layout:?}: {}",
                tables["groups"]["status"]
            );
        }
    }
}

#[test]
fn provenance_leads_to_the_bytes() {
    let rng = &mut random(1);
    let quota = stand_in::quota(rng);
    let program = stand_in::like_version_one(&stand_in::groups(rng, 60, 0), &quota);
    let (file, (tables, constants)) = (program.link(), recovered(&program));
    assert_eq!(tables["groups"]["address"], 0x42_b330);
    let Origin::Recovered(location) = constants.quota.unwrap().origin else { panic!("not marked as recovered") };
    assert_eq!((location.section.as_deref(), location.address), (Some(".data"), Some(0x42_f000)));
    assert_eq!(location.program_sha256, eii_constants::sha256(&file));
    assert_eq!(location.sha256, eii_constants::sha256(&file[location.file_offset as usize..][..8 * quota.len()]));
    assert_eq!((constants.slip_array, constants.fill_order), (None, None));
}

#[test]
fn a_variable_and_its_padding_are_no_pair_of_the_quota() {
    let pairs = [(10, 0), (12, 3), (22, 5), (33, 6), (41, 8)];
    for (used, quota) in [(&[0, 4, 8, 12][..], &pairs[1..]), (&[8], &pairs[1..]), (&[0, 4], &pairs)] {
        let mut program = Program::new(0x40_0000, 0x2000, 0x3000);
        let start = program.data.put_table(4, &stand_in::quota_words(&pairs));
        used.iter().for_each(|offset| program.refer(start + offset));
        assert_eq!(recovered(&program).0["quota"]["value"], json!(quota), "the code uses {used:?}");
    }
}

#[test]
fn other_spellings_of_the_small_tables_are_read() {
    let rng = &mut random(2);
    let (quota, slips) = (stand_in::quota(rng), stand_in::slips(rng));
    let with_groups = stand_in::like_version_one(&stand_in::groups(rng, 60, 0), &[]);
    let (depths, counts): (Vec<_>, Vec<_>) = quota.iter().copied().unzip();
    let count_first: Vec<_> = quota.iter().flat_map(|&(depth, count)| [count, depth]).chain([MINUS_ONE, 0]).collect();
    let slip_pairs = stand_in::quota_words(&slips.iter().copied().zip(1..).collect::<Vec<_>>());
    let allowed: Vec<_> = (0..256).map(|depth| slips.iter().filter(|&&opens| opens <= depth).count()).collect();
    for (name, words, value) in [
        ("quota", count_first, json!(quota)),
        ("quota", [depths, vec![0, 0], counts, vec![MINUS_ONE]].concat(), json!(quota)),
        ("slip_array", slip_pairs, json!(slips)),
        ("slip_array", allowed.clone(), json!(allowed)),
    ] {
        let mut program = with_groups.clone();
        let address = program.data.put_table(4, &words);
        program.refer(address);
        assert_eq!(recovered(&program).0[name]["value"], value);
    }
}

#[test]
fn tables_are_read_from_strings_the_readme_and_batch_files() {
    let rng = &mut random(3);
    let (groups, quota, slips, order) =
        (stand_in::groups(rng, 60, 0), stand_in::quota(rng), stand_in::slips(rng), stand_in::comb(5, 0));
    let joined =
        |numbers: &[usize], by: &str| numbers.iter().map(|number| format!("{number:03}")).collect::<Vec<_>>().join(by);
    let mut program = Program::new(0x40_0000, 0x2000, 0x2_0000);
    for group in &groups {
        program.rdata.bytes.extend(format!("{}\0{}\0", joined(&group.good, ","), joined(&group.bad, ",")).bytes());
    }
    program.data.bytes.extend(format!("quota: {quota:?}\0").encode_utf16().flat_map(u16::to_le_bytes));
    let rows: Vec<_> = order.chunks(16).map(|row| joined(row, " ")).collect();
    let readme = format!("\u{feff}Scores 463 464 465 466 467 are saved.\r\nThe order:\r\n{}", rows.join("\r\n"));
    let files = [
        ("eii/EII.EXE", program.link()),
        ("eii/README", readme.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        (
            "eii/run.bat",
            format!("eii.exe 468 {} ^\r\n {}\r\n", joined(&slips[..8], " "), joined(&slips[8..], " ")).into_bytes(),
        ),
    ];
    let (tables, constants) =
        recovered_from(&Package::from_files(files.map(|(name, bytes)| (name.to_owned(), bytes)).into()).unwrap());
    assert!(constants.groups.is_some_and(|found| found.list == groups));
    assert_eq!(tables["quota"]["value"], json!(quota));
    assert_eq!(
        (&tables["slip_array"]["value"], &tables["slip_array"]["location"]["file"]),
        (&json!(slips), &json!("run.bat"))
    );
    assert_eq!(
        (&tables["fill_order"]["value"], &tables["fill_order"]["location"]["file"]),
        (&json!(order), &json!("README"))
    );
}

#[test]
fn a_paragraph_that_starts_with_a_number_is_no_part_of_the_list_above_it() {
    let slips = stand_in::slips(&mut random(3));
    let [start, end] = [&slips[..8], &slips[8..]].map(|part| format!("{part:?}").replace(['[', ']'], ""));
    for rest in ["256 pieces are placed in all.", "2. Running it", ""] {
        let readme = format!("Slip array: {start}\r\n\r\n{end}\r\n\r\n{rest}");
        let mut program = Program::new(0x40_0000, 0x2000, 0x2_0000);
        program.rdata.bytes.extend(format!("quota: {:?}\0", stand_in::quota(&mut random(3))).bytes());
        let files = [("eii.exe", program.link()), ("readme.txt", readme.into_bytes())];
        let package = Package::from_files(files.map(|(name, bytes)| (name.to_owned(), bytes)).into()).unwrap();
        let (tables, _) = recovered_from(&package);
        assert_eq!(tables["slip_array"]["value"], json!(slips), "{rest}");
    }
}
