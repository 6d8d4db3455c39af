//! Where a stalled search guesses, chosen for all lanes at once.
//!
//! 1. The unsolved band with the fewest bits set.
//! 2. In it, a digit with exactly two arrangements if there is one, else any with a choice.
//! 3. The first box in which that digit has a choice.
//! 4. Of the digit's triads there, the one that allows the most digits.
//!
//! Ties go to the first. The children are "the digit is in this triad" and "it is not". The single
//! search makes the same choice on its own layout, and the tests hold the two to that.

use super::node::{BRANCH_BIT, Node, bit};
use super::word::{Word, add, any, three};
use crate::geometry::{band_box, parallel_triad, table, triad};

/// A first child settles one of the three boxes of a band and digit, and two settle all three.
pub(super) const MAX_DEPTH: usize = 6 * 9 * 2;

/// The bits that the two children clear.
pub(super) struct Branch {
    pub first: [usize; 2],
    pub second: usize,
}

impl Branch {
    /// Reads the code that [`choose`] left: 3 bits of band, 1 of box, 2 of line and 4 of digit.
    #[cfg_attr(optimized, inline(always))]
    pub fn of(node: &Node) -> Self {
        const fn triads(code: usize) -> [u8; 4] {
            let (band, position, line) = (code % 8 % 6, code >> 3 & 1, (code >> 4) % 3);
            let chosen = triad(band / 3, line, band_box(band / 3, band % 3, position));
            [chosen as u8, parallel_triad(chosen, 1) as u8, parallel_triad(chosen, 2) as u8, 0]
        }
        static TRIADS: [[u8; 4]; 64] = table!(code in 64 => triads(code));
        let code = (node.0[BRANCH_BIT / 64] >> (BRANCH_BIT % 64)) as usize;
        let [chosen, a, b] = three!(index => bit(TRIADS[code % 64][index].into(), code >> 6 & 15));
        Self { first: [a, b], second: chosen }
    }
}

/// A band's words, by box, line and digit.
type Band<W> = [[[W; 9]; 3]; 3];

/// Writes each lane's branch code into the spare bits. It means nothing unless the lane stalled.
#[cfg_attr(optimized, inline(always))]
pub(super) fn choose<W: Word>(words: &mut [W; 512], zero: W) {
    let bands = tightest_band(words, zero);
    let mut band = [[[zero; 9]; 3]; 3];
    for position in 0..3 {
        for line in 0..3 {
            for digit in 0..9 {
                let mut word = zero;
                for (index, &chosen) in bands.iter().enumerate() {
                    word = word | (chosen & band_word(words, index, position, line, digit));
                }
                band[position][line][digit] = word;
            }
        }
    }
    let digits = best_digit(&band, zero);
    // Band support leaves no digit with a choice in just one box, so one of the first two has it.
    let second_box = !W::majority(three!(line => pick(&digits, &band[0][line], zero)));
    let mut triads = band[0];
    for line in 0..3 {
        for digit in 0..9 {
            triads[line][digit] = second_box.choose(band[1][line][digit], band[0][line][digit]);
        }
    }
    let lines = roomiest_line(&triads, &digits, zero);

    let code = &mut words[BRANCH_BIT..][..10];
    encode(&bands, &mut code[..3], zero);
    code[3] = second_box;
    encode(&lines, &mut code[4..6], zero);
    encode(&digits, &mut code[6..], zero);
}

#[cfg_attr(optimized, inline(always))]
fn band_word<W: Word>(
    words: &[W; 512],
    band: usize,
    position: usize,
    line: usize,
    digit: usize,
) -> W {
    let box_index = band_box(band / 3, band % 3, position);
    words[bit(triad((band / 3).min(1), line, box_index.min(8)), digit)]
}

/// One word for each band, set in the lanes that choose it.
#[cfg_attr(optimized, inline(always))]
fn tightest_band<W: Word>(words: &[W; 512], zero: W) -> [W; 6] {
    let mut best = Best::<W, 6, 7>::new(zero);
    for band in 0..6 {
        let (mut ones, mut twos, mut unsolved) = ([zero; 27], [zero; 40], zero);
        for position in 0..3 {
            for digit in 0..9 {
                let (one, two) = add(three!(line => band_word(words, band, position, line, digit)));
                (ones[9 * position + digit], twos[9 * position + digit]) = (one, two);
                unsolved = unsolved | two;
            }
        }
        let (mut fours, mut eights, mut sixteens) = ([zero; 20], [zero; 10], [zero; 5]);
        let (mut thirty_twos, mut sixty_four) = ([zero; 2], [zero; 1]);
        let count = [
            sum_column(&ones, &mut twos[27..]),
            sum_column(&twos, &mut fours),
            sum_column(&fours, &mut eights),
            sum_column(&eights, &mut sixteens),
            sum_column(&sixteens, &mut thirty_twos),
            sum_column(&thirty_twos, &mut sixty_four),
            sixty_four[0],
        ];
        best.offer(band, count, unsolved);
    }
    best.chosen
}

/// One word for each digit, set in the lanes that choose it.
#[cfg_attr(optimized, inline(always))]
fn best_digit<W: Word>(band: &Band<W>, zero: W) -> [W; 9] {
    let mut best = Best::<W, 9, 1>::new(zero);
    for digit in 0..9 {
        let boxes = three!(position => three!(line => band[position][line][digit]));
        // A digit has more than two arrangements exactly when some box allows all three lines.
        let loose =
            any(three!(position => boxes[position][0] & boxes[position][1] & boxes[position][2]));
        best.offer(digit, [loose], W::majority(boxes[0]) | W::majority(boxes[1]));
    }
    best.chosen
}

/// One word for each line, set in the lanes that choose it.
#[cfg_attr(optimized, inline(always))]
fn roomiest_line<W: Word>(triads: &[[W; 9]; 3], digits: &[W; 9], zero: W) -> [W; 3] {
    let mut best = Best::<W, 3, 4>::new(zero);
    for (line, triad) in triads.iter().enumerate() {
        let (mut twos, mut fours, mut eight) = ([zero; 4], [zero; 2], [zero; 1]);
        let complement_of_count = [
            !sum_column(triad, &mut twos),
            !sum_column(&twos, &mut fours),
            !sum_column(&fours, &mut eight),
            !eight[0],
        ];
        best.offer(line, complement_of_count, pick(digits, triad, zero));
    }
    best.chosen
}

/// The first of `N` candidates with the lowest `BITS`-bit score, in every lane.
struct Best<W, const N: usize, const BITS: usize> {
    chosen: [W; N],
    /// Low bit first.
    score: [W; BITS],
    none_yet: W,
}

impl<W: Word, const N: usize, const BITS: usize> Best<W, N, BITS> {
    #[cfg_attr(optimized, inline(always))]
    fn new(zero: W) -> Self {
        Self { chosen: [zero; N], score: [zero; BITS], none_yet: !zero }
    }

    #[cfg_attr(optimized, inline(always))]
    fn offer(&mut self, candidate: usize, score: [W; BITS], eligible: W) {
        let mut lower = !score[0] & self.score[0];
        for place in 1..BITS {
            lower = W::majority([!score[place], self.score[place], lower]);
        }
        let wins = eligible & (lower | self.none_yet);
        self.none_yet = self.none_yet & !wins;
        for place in 0..BITS {
            self.score[place] = wins.choose(score[place], self.score[place]);
        }
        for chosen in &mut self.chosen {
            *chosen = *chosen & !wins;
        }
        self.chosen[candidate] = wins;
    }
}

/// Adds up bits of equal weight. Returns the low bit, and writes half as many carries.
#[cfg_attr(optimized, inline(always))]
fn sum_column<W: Word, const N: usize>(bits: &[W; N], carries: &mut [W]) -> W {
    let mut sum = bits[0];
    for index in 0..N / 2 {
        let next = bits[2 * index + 1];
        (sum, carries[index]) = match bits.get(2 * index + 2) {
            Some(&last) => add([sum, next, last]),
            None => (sum ^ next, sum & next),
        };
    }
    sum
}

/// In each lane, the word that `chosen` marks.
#[cfg_attr(optimized, inline(always))]
fn pick<W: Word>(chosen: &[W; 9], words: &[W; 9], zero: W) -> W {
    let mut picked = zero;
    for index in 0..9 {
        picked = picked | (chosen[index] & words[index]);
    }
    picked
}

/// Writes the index of each lane's chosen word in binary.
#[cfg_attr(optimized, inline(always))]
fn encode<W: Word>(chosen: &[W], code: &mut [W], zero: W) {
    for (place, bit) in code.iter_mut().enumerate() {
        *bit = zero;
        for (index, &word) in chosen.iter().enumerate() {
            if index >> place & 1 == 1 {
                *bit = *bit | word;
            }
        }
    }
}
