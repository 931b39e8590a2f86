package dev.weir.metadata.rows;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Normalises text and splits it into the words that a search compares. */
public final class SearchWords {
    private SearchWords() {}

    /** Normalises a text, so that texts which differ only in letter case or in the encoding of accents become equal. */
    public static String fold(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 127) {
                String lower =
                        text.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
                // Lower case has two sigmas, and leaves the dot of a capital I behind.
                return Normalizer.normalize(
                        lower.replace('\u03c2', '\u03c3').replace("i\u0307", "i"), Normalizer.Form.NFC);
            }
        }
        return text.toLowerCase(Locale.ROOT);
    }

    /** The runs of letters and digits, folded. */
    public static List<String> of(String text) {
        String folded = fold(text);
        List<String> words = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= folded.length(); ) {
            int character = i < folded.length() ? folded.codePointAt(i) : ' ';
            int next = i + Character.charCount(character);
            if (!Character.isLetterOrDigit(character) && !(i > start && isMark(character))) {
                if (i > start) {
                    words.add(folded.substring(start, i));
                }
                start = next;
            }
            i = next;
        }
        return words;
    }

    /** Many scripts write a word's vowels as marks on its letters. */
    private static boolean isMark(int character) {
        int type = Character.getType(character);
        return type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
    }
}
