use crate::{PUZZLE, RATED, SOLUTION, Sandbox, mixed, pipe};

/// What stands between each `start` and the next `end`.
fn between<'a>(page: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    page.split(start).skip(1).map(|rest| rest.split_once(end).unwrap().0).collect()
}

/// The grid that a figure shows, from the places of its digits.
fn shown(figure: &str) -> String {
    let mut cells = ['.'; 81];
    for text in between(figure, "<text", "</text>") {
        let [xs, ys] = [" x=\"", " y=\""].map(|name| {
            let places = between(text, name, "\"")[0].split_whitespace();
            places.map(|place| place.parse::<f64>().unwrap() as usize / 10)
        });
        for ((x, y), digit) in xs.zip(ys).zip(text.split_once('>').unwrap().1.chars()) {
            cells[9 * y + x] = digit;
        }
    }
    String::from_iter(cells)
}

#[test]
fn any_command_makes_a_book_with_the_solutions_at_the_end() {
    for command in ["solve", "rate", "select", "dedupe"] {
        let page = pipe(&format!("{command} --format html"), PUZZLE).exits(0).stdout;
        let figures = between(&page, "<figure>", "</figure>");
        assert_eq!(Vec::from_iter(figures.into_iter().map(shown)), [PUZZLE, SOLUTION]);
    }
    let page = pipe("generate -n 7 --difficulty hard --format html", "").exits(0).stdout;
    assert_eq!(between(&page, "<section class=\"", "\""), ["puzzles", "puzzles", "solutions"]);
    assert_eq!(between(&page, "<i>", "</i>"), ["hard"; 14]);
}

#[test]
fn each_row_says_its_difficulty_or_why_it_has_none() {
    let page = pipe("select --format html", RATED).stdout;
    assert_eq!(between(&page, "<i>", "</i>")[..3], ["easy", "medium", "hard"]);
    assert_eq!(between(&page, "<i>", "</i>")[8], "extreme");
    let page = pipe("select --format html", &mixed()).exits(1).stdout;
    let remarks = ["more than one solution", "no solution", "no solution", "not a puzzle"];
    assert_eq!(between(&page, "<i>", "</i>")[1..5], remarks);
    // The last row's stored answer is wrong.
    assert_eq!(shown(between(&page, "<figure>", "</figure>")[11]), SOLUTION);
}

#[test]
fn the_users_text_stays_text() {
    let sandbox = Sandbox::with(&[]);
    let rows = format!("name,puzzle\n</span><script>go()</script>&amp;,{PUZZLE}\n");
    sandbox.pipe("select -o 'Tom & Jo.html'", &rows).exits(0);
    let page = sandbox.read("Tom & Jo.html");
    assert!(page.contains("<title>Tom &amp; Jo</title>") && !page.contains("<script"));
    assert!(page.contains("&lt;/span&gt;&lt;script&gt;go()&lt;/script&gt;&amp;amp;"));
}

#[test]
fn what_makes_no_book_is_refused() {
    let sandbox = Sandbox::with(&[]);
    let rows = format!("{PUZZLE}\n").repeat(10_001);
    sandbox.pipe("select -o book.html", &rows).exits(2).says("at most 10000 puzzles");
    sandbox.pipe("explain -o book.html", PUZZLE).exits(2).says("each puzzle once");
    assert!(!sandbox.path("book.html").exists());
}
