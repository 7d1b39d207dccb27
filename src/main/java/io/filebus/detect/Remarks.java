package io.filebus.detect;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What reports and exports print about themselves, around their rows. */
final class Remarks {
    private static final int FLAGS =
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.UNICODE_CHARACTER_CLASS | Pattern.DOTALL;
    private static final int LONGEST = 1000;
    private static final String COUNT =
            "(\\d+|no) (rows?|row\\(s\\)|records?|record\\(s\\)|lines?|items?|zeilen|datensätze|wierszy|lignes)";
    private static final Pattern SURE = Pattern.compile(
            "\\W{0,8}((?-i:EOF|TRAILER)\\W{0,8}"
                    + "|(page|seite|strona|página|pagina|sida|стр\\.?|страница):? +\\d+"
                    + "( *(of|von|z|de|di|sur|av|из|/) *\\d+)?\\W{0,8}"
                    + "|(" + COUNT + " (selected|affected|returned|found|listed|exported|printed|in set|ausgewählt)\\b"
                    + "|end of (the )?(report|file|data|list|export|statement|table)\\W*$|©|copyright (©|\\(c\\)|\\d{4})"
                    + "|((ende (de[rs] )?|fin (du |del |de la )?|fine (del )?|fim (do |da )?|einde (van het )?|koniec |конец )"
                    + "(liste|berichts?|datei|rapport|fichier|informe|listado|report|relatório|raportu|отч[её]та)"
                    + "|(listen|berichts|datei)ende)\\W*$"
                    + "|(report |file )?(generated|exported|printed|created|extracted)"
                    + "( (on|at):? .{0,20}\\d| by:| ?:|.{0,30}\\d[-/.:]\\d)"
                    + "|(erstellt|gedruckt|exportiert|wygenerowano|généré|imprimé|generado|generato|gerado|gegenereerd)"
                    + "\\b.{0,12}\\d[-/.:]\\d|completion time: \\d|SQL> |(?<=\\()\\d+ rows?\\)$"
                    + "|no (data|results|records|rows) (found|available|returned|to display)\\W*$"
                    + "|total (rows|records|lines|count|number)\\b|total ?: ?\\d).*)",
            FLAGS);

    /** A short row could say these too. */
    private static final Pattern LIKELY = Pattern.compile(
            "\\W{0,8}((end|eof|trailer|trl|footer|" + COUNT + ")\\W{0,8}"
                    + "|((report |file )?(generated|exported|printed|created|extracted) (by|from|with) |end of "
                    + "|(checked|approved|prepared|reviewed|signed) by\\b"
                    + "|(sources?|(foot)?notes?|quelle|źródło|fuente|count|rows|records|row count|record count|elapsed) ?:).*)",
            FLAGS);

    private static final Pattern TITLE = Pattern.compile(
            ".*(\\b(report|export|extract|statement|list|listing|bericht|raport|rapport|informe)\\b|\\d[-/.]\\d\\d?[-/.]\\d|: ).*",
            FLAGS);
    private static final Pattern TRAILER = Pattern.compile(
            "(t|trl|trailer|footer|end|eof|count|(number of |anzahl )?(records|rows|datensätze)|totals?)\\W*0*(?<count>\\d{1,18})\\b.*",
            FLAGS);

    private static final Pattern SELECTED =
            Pattern.compile("\\(\\d+ rows?\\)|\\d+ (rows?|record\\(s\\)) (selected|in set)", FLAGS);

    private static final char[][] STARTS = Stream.of("Generated", "Exported", "Extracted", "Printed", "Created")
            .map(String::toCharArray)
            .toArray(char[][]::new);
    private static final Set<String> OPENING_TYPES = Set.of("H", "HDR", "HEADER", "00", "01");
    private static final Set<String> CLOSING_TYPES = Set.of("T", "09", "90", "98", "99");
    private static final Pattern WORD = Pattern.compile("\\p{L}+");
    private static final Pattern NUMBERS = Pattern.compile("[\\d\\s]+");

    private static final Pattern ONE_NUMBER = Pattern.compile("\\D*+(\\d{1,18})\\D*+");

    private Remarks() {}

    /** A text without its numbers and space, which is the same for the title of each page. */
    static String wording(String text) {
        return NUMBERS.matcher(text).replaceAll("");
    }

    /** Such as "Page 1 of 2" or "4 rows selected", which no row says. */
    static boolean isSureRemark(String text) {
        return text.length() < LONGEST && SURE.matcher(text).matches();
    }

    /** Those, and such as "End" or "Source: a survey". */
    static boolean isRemark(String text) {
        return isSureRemark(text)
                || (text.length() < LONGEST && LIKELY.matcher(text).matches());
    }

    /** Whether the characters start as a remark with a date or a number in it does. */
    static boolean mayStart(char[] text, int length) {
        char first = length == 0 ? ' ' : text[0];
        for (int i = 0; (first == 'G' || first == 'E' || first == 'P' || first == 'C') && i < STARTS.length; i++) {
            int end = STARTS[i].length;
            if (first == STARTS[i][0] && end <= length && Arrays.equals(text, 0, end, STARTS[i], 0, end)) {
                return true;
            }
        }
        return false;
    }

    /** Such as a postcode. Headings have digits too, but also small letters. */
    static boolean isCode(String text) {
        return text.chars().anyMatch(Character::isDigit) && text.chars().noneMatch(Character::isLowerCase);
    }

    /** Whether the words are too many for a name. */
    static boolean isSentence(String text) {
        return text.split("\\s+", 5).length > 4;
    }

    /** Whether a text that stands above a table is worded as a title. */
    static boolean isTitle(String text) {
        return isSentence(text) || isRemark(text) || TITLE.matcher(text).matches();
    }

    /** Whether a title above the same header is of another table, as "Returns" is after "Sales" and "Store 2" is not after "Store 1". */
    static boolean isOtherTitle(String title, List<String> earlier) {
        return !earlier.isEmpty()
                && !isRemark(title)
                && !firstWord(title).isEmpty()
                && earlier.stream().noneMatch(other -> firstWord(other).equalsIgnoreCase(firstWord(title)));
    }

    private static String firstWord(String text) {
        Matcher word = WORD.matcher(text);
        return word.find() ? word.group() : "";
    }

    /** The number that a record such as "TRAILER 120" gives, or -1. */
    static long count(String text) {
        Matcher trailer = TRAILER.matcher(text);
        return trailer.matches() ? Long.parseLong(trailer.group("count")) : -1;
    }

    /** The number that a database's "(120 rows)" or "120 rows selected" gives, or -1. */
    static long rowsSelected(String text) {
        Matcher selected = SELECTED.matcher(text);
        return selected.lookingAt() ? onlyNumber(selected.group()) : -1;
    }

    /** The number in a text that has one, or -1. */
    static long onlyNumber(String text) {
        Matcher number = ONE_NUMBER.matcher(text);
        return number.matches() ? Long.parseLong(number.group(1)) : -1;
    }

    /** Such as "Store: North" or "* provisional", which is no name. */
    static boolean isCaption(String text) {
        return text.contains(": ") || text.endsWith(":") || text.startsWith("* ");
    }

    /** Whether a first cell marks the record that opens a file, as TRAILER marks the last. */
    static boolean isOpeningRecord(String cell) {
        return OPENING_TYPES.contains(cell);
    }

    /** Whether a first cell marks the last record of a file that has an opening one. */
    static boolean isClosingRecord(String cell) {
        return CLOSING_TYPES.contains(cell);
    }

    /** Such as "#2 pencil" or "# of parts", where the sign stands for "number". */
    static boolean isNumbered(String text) {
        return text.matches("# ?(\\d|of ).*");
    }

    /** Whether a line starts as a comment does. A code such as {@code #4711} does not. */
    static boolean startsComment(CharSequence line) {
        return !line.isEmpty()
                && line.charAt(0) == '#'
                && (line.length() == 1 || line.charAt(1) == '#' || Character.isWhitespace(line.charAt(1)));
    }
}
