//! Numbers with units, as people type them.

use std::time::Duration;

/// A length of time, or `None` for `forever`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeLimit(pub Option<Duration>);

pub fn time_limit(text: &str) -> Result<TimeLimit, String> {
    if text.eq_ignore_ascii_case("forever") {
        Ok(TimeLimit(None))
    } else {
        duration(text).map(|time| TimeLimit(Some(time)))
    }
}

/// `90`, `0.5s`, `2h 30m`, or as sbatch takes it, `12:00:00`. A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds
        .or_else(|| clock_time(text))
        .or_else(|| humantime::parse_duration(text).ok())
        .filter(|time| !time.is_zero());
    time.ok_or_else(|| "write a time above zero, such as 60s, 10m, 2h or 1:30:00".to_owned())
}

/// `M:S`, `H:M:S`, `D-H`, `D-H:M` or `D-H:M:S`.
fn clock_time(text: &str) -> Option<Duration> {
    let seconds_each: &[u64] = match (text.matches('-').count(), text.matches(':').count()) {
        (0, 1) => &[60, 1],
        (0, 2) => &[3600, 60, 1],
        (1, 0..=2) if text.find(':').is_none_or(|colon| text[..colon].contains('-')) => &[86_400, 3600, 60, 1],
        _ => return None,
    };
    let seconds = |(field, each): (&str, &u64)| Some(u64::from(field.parse::<u32>().ok()?) * each);
    text.split(['-', ':']).zip(seconds_each).map(seconds).sum::<Option<u64>>().map(Duration::from_secs)
}

/// `300000`, `300,000`, `300k` or `3e5`.
pub fn count(text: &str) -> Result<u64, String> {
    scaled(text, 1e3).ok_or_else(|| "write a whole number above zero, such as 300000, 300k or 3e5".to_owned())
}

/// `512M`, `8G` or `8GiB`.
pub fn bytes(text: &str) -> Result<u64, String> {
    scaled(text.trim_end_matches(['B', 'b']).trim_end_matches('i'), 1024.0)
        .ok_or_else(|| "write a size such as 512M or 8G".to_owned())
}

fn scaled(text: &str, step: f64) -> Option<u64> {
    // A decimal comma must not pass for one between thousands.
    let in_threes = text.split(',').skip(1).all(|group| group.bytes().take_while(u8::is_ascii_digit).count() == 3);
    let text = text.replace(['_', ','], "").to_ascii_lowercase();
    let power = ['k', 'm', 'g', 't'].iter().position(|&unit| text.ends_with(unit)).map_or(0, |at| at as i32 + 1);
    let number = text[..text.len() - usize::from(power > 0)].trim().parse::<f64>().ok()? * step.powi(power);
    let is_whole = power > 0 || number.fract() == 0.0;
    (in_threes && is_whole && (1.0..1e19).contains(&number)).then_some(number.round() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_as_people_write_them() {
        for text in ["300000", "300,000", "300_000", "300k", "0.3M", "3e5"] {
            assert_eq!(count(text), Ok(300_000), "{text}");
        }
        for text in ["", "0", "-5", "1.5", "1,5", "1,25k", "1,5e3", "k", "NaN", "inf", "1e30", "é"] {
            assert!(count(text).is_err(), "{text}");
        }
        assert_eq!(["2GiB", "2,048M"].map(bytes), [Ok(2 << 30), Ok(2 << 30)]);
    }

    #[test]
    fn times_read_as_people_write_them() {
        for text in ["90", "90s", "1m 30s", "1.5m", "1:30", "00:01:30", "0-0:1:30"] {
            assert_eq!(time_limit(text), Ok(TimeLimit(Some(Duration::from_secs(90)))), "{text}");
        }
        assert_eq!(time_limit("forever"), Ok(TimeLimit(None)));
        for (text, hours) in [("12:00:00", 12), ("2-12", 60), ("1-00:60", 25), ("120:00", 2)] {
            assert_eq!(duration(text), Ok(Duration::from_secs(hours * 3600)), "{text}");
        }
        assert!(
            ["0", "-1", "soon", "1e300", "0:00", "1:2-3", "1:2:3:4", "1-", "1:x"]
                .iter()
                .all(|text| time_limit(text).is_err())
        );
    }
}
