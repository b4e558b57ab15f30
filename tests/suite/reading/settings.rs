//! Which fields tell the rows apart, where several could.

use serde_json::json;

use super::{cell, outline, project, read};

#[test]
fn keys_that_spell_settings_are_a_grid() {
    let entries = [1, 2, 4]
        .into_iter()
        .flat_map(|k| ["0.0", "0.5"].map(|heat| (format!("k={k},temp={heat}"), json!([0.76, 0.41]))));
    let experiment = read("a.json", &serde_json::Value::Object(entries.collect()).to_string());
    assert!(outline(&experiment)[0].starts_with("k:sweep temp:sweep |"), "{:?}", outline(&experiment));
}

#[test]
fn a_requested_setting_is_the_same_setting() {
    let file = |key: &str, engine: &str| {
        format!("engine,model,{key},tok_s,ttft_ms\n{engine},m,1,50.5,9.1\n{engine},m,8,316.5,12.3\n")
    };
    let files = [("a.csv", &*file("batch_size", "hf")), ("b.csv", &*file("batch_size_requested", "vllm"))];
    assert!(outline(&project(&files).experiment())[0].starts_with("engine:treatment batch_size:sweep |"));
}

#[test]
fn sentences_after_the_measurements_are_no_dimension() {
    let row = |engine: &str, run: u8| {
        format!(
            "{},it went on about the weather for {run}{engine} more days than planned,{engine},{run}\n",
            0.25 * f64::from(run)
        )
    };
    let rows = [row("a", 1), row("a", 2), row("b", 1), row("b", 2)].concat();
    for key in ["gist", "text_head"] {
        let experiment = read("a.csv", &format!("ttft_s,{key},engine,run\n{rows}"));
        assert_eq!(outline(&experiment), ["engine:treatment | ttft:s:lower"]);
        assert_eq!(experiment.to_string().contains("weather"), key == "gist");
    }
}

#[test]
fn a_category_is_preferred_to_the_digest_of_its_prompt() {
    let rows = "Please sum up the following long report for me.,summary,13.15\nWrite a function that sorts a list of names.,code,16.7\n";
    assert_eq!(cell(&read("a.csv", &format!("prompt,category,tok_s\n{rows}")), "code", "throughput")["value"], 16.7);
}

#[test]
fn a_small_number_that_happens_to_fit_compares_nothing() {
    let rows = "1,1.0582,0.0038,0.004,7.1,5.3\n2,1.2113,0.0051,0.004,9.6,5.4\n";
    let experiment = read("a.csv", &format!("k,draft_time_s,cache_time_s,overhead,spec_tps,base_tps\n{rows}"));
    assert_eq!(cell(&experiment, "2 spec", "throughput")["value"], 9.6);
    assert!(outline(&experiment)[1].contains("draft_time:s:lower cache_time:s:lower"));
}

#[test]
fn the_ends_of_an_interval_are_no_levels() {
    let experiment = read("a.csv", "system,metric,value,lo,hi\na,recall,0.17,0.109,0.255\nb,recall,0.37,0.282,0.468\n");
    assert_eq!(outline(&experiment), ["system:treatment | recall:higher"]);
    assert_eq!(cell(&experiment, "b", "recall")["reported"]["hi"], 0.468);
}

#[test]
fn a_label_in_every_cell_is_passed_over_and_an_unnamed_first_column_names_the_rows() {
    let experiment = read("a.csv", ",recall,latency\nfast,0.67,p50=146us\nslow,0.68,p50=1145us\n");
    assert_eq!(outline(&experiment), ["name:treatment | recall:higher latency:us:lower"]);
    assert_eq!(cell(&experiment, "slow", "latency")["value"], 1145.0);
}
