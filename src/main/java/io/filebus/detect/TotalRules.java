package io.filebus.detect;

import io.filebus.detect.Shapes.Shape;
import io.filebus.detect.Sums.Mark;
import io.filebus.detect.Sums.Match;
import io.filebus.format.Cells;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Tells totals and balances from rows. A label alone proves nothing, and neither does a number that is a sum. */
final class TotalRules {
    /** A sum of so many rows, or with so many digits, is hardly one by chance. */
    private static final int MANY_ROWS = 10;

    private static final int MANY_DIGITS = 4;
    private static final int MOST_IN_GROUP = 10_000;

    /** Such as CR. */
    private static final int LONGEST_SIGN = 2;

    private final UsualRow usual;
    private final Sums sums;
    private boolean hadTotals;
    private boolean hadBalanceRow;
    private boolean hadClosing;
    private boolean saidClosing;

    /** Whether a blank line has stood between two rows. */
    private boolean hadGap;

    private int mostMissing;

    /** The last text of each of the first columns. A pivot table names a group in its first row alone. */
    private final String[] groups = {"", "", ""};

    /** The last row that says "Total" and was taken for data, and where it stands. */
    private @Nullable ReportLine namesake;

    private Mark afterNamesake;

    /** The first row, if it lacks its name. */
    private @Nullable ReportLine nameless;

    /** Where that row ends, until another lacks a key. */
    private @Nullable Mark afterNameless;

    private boolean namelessHasSums;
    private boolean headsGroup;

    TotalRules(UsualRow usual, Sums sums) {
        this.usual = usual;
        this.sums = sums;
        this.afterNamesake = sums.here();
    }

    /**
     * The role of a line with numbers.
     *
     * @param last the row of data before it
     * @param before the role of the line before it
     * @param closing whether no usual row follows
     */
    LineRole of(ReportLine line, Cells last, LineRole before, boolean closing) {
        Row row = line.row();
        int cell = labelCell(row);
        TotalLabel label = TotalLabel.of(row.text(cell));
        boolean ofRows = label != null && (label.isAlone() || namesGroup(label, last));
        boolean saysTotal = label != null && label.kind() == TotalLabel.Kind.TOTAL;
        Match match = sums.best(line.cells(), line.inPlace(), saysTotal && ofRows);
        LineRole role;
        if (label == null) {
            role = unlabelled(line, match, last, before, closing);
        } else {
            boolean misplaced = isMisplaced(line, cell);
            boolean unlike = !line.inPlace() || usual.missingKeys(line.cells()) > 0 || misplaced;
            boolean ownWords = ownCells(row, cell, last).findAny().isPresent();
            var labelled = new Labelled(line, cell, label, match, unlike, misplaced, ownWords);
            role = switch (label.kind()) {
                case TOTAL -> label.isAlone() ? total(labelled, before, closing) : namedTotal(labelled, last, before);
                case BALANCE, OPENING, CLOSING -> balance(labelled, last, closing);
                case STARS -> ofRows ? starred(labelled) : LineRole.DATA;
                case STATISTIC -> ofRows ? statistic(labelled, last, before, closing) : LineRole.DATA;
            };
            if (role == LineRole.DOUBT && before == LineRole.DATA && isAmongItsLike(labelled, last, closing)) {
                role = LineRole.DATA;
            }
        }
        if (sums.rows() == 0 && role == LineRole.DATA && label == null && usual.missingKeys(line.cells()) > 0) {
            nameless = line;
        }
        saidClosing |= label != null && label.kind() == TotalLabel.Kind.CLOSING;
        hadClosing |= role == LineRole.BALANCE && closing;
        hadTotals |= role == LineRole.TOTAL;
        hadBalanceRow |= role == LineRole.DATA && label != null && label.kind() == TotalLabel.Kind.BALANCE;
        return role;
    }

    /** Whether a line has a label, a sum or the averages. */
    boolean showsSign(ReportLine line) {
        return labelCell(line.row()) >= 0
                || sums.best(line.cells(), line.inPlace()).sums() > 0
                || sums.haveAverages(line.cells());
    }

    /** A row that was taken for data, but has turned out to hold the sums of the rows under it; or null. */
    @Nullable
    ReportLine leading() {
        ReportLine line = namesake;
        Match match = line == null ? null : sums.since(afterNamesake, line.cells());
        return match != null && match.isSumOfRows() ? line : null;
    }

    /** Whether {@link #leading} or {@link #sumOfOthers} may still find one at the top. */
    boolean isWatching() {
        return namesake != null || nameless != null;
    }

    /** After the last row: it, or the first, if it has no label that is known but holds the sums of all others; or null. */
    @Nullable
    ReportLine sumOfOthers(ReportLine last) {
        if (nameless != null) {
            Match match = sums.ofOne(nameless.cells());
            if (headsGroup || (match.rows() > 1 && (match.sums() > 1 || match.digits() >= MANY_DIGITS))) {
                return nameless;
            }
        }
        return last.row().isLabelledNumbers() && sums.ofOne(last.cells()).isStriking() ? last : null;
    }

    /** After the last row: the role of a line above the first that was in doubt, as only the rows under it can prove it. */
    LineRole ofOpening(ReportLine line) {
        TotalLabel label = TotalLabel.of(line.row().text(labelCell(line.row())));
        if (label != null && label.isOpeningOrClosing() && hadClosing) {
            return LineRole.BALANCE;
        }
        boolean total = label != null && label.kind() == TotalLabel.Kind.TOTAL && label.isAlone();
        return total && sums.ofAll(line.cells()).sums() > 0 ? LineRole.TOTAL : LineRole.DOUBT;
    }

    /** Whether the rows are an opening and a closing balance of one amount, as in a statement without movements. */
    static boolean areEqualBalances(List<Row> rows) {
        return rows.size() == 2
                && rows.stream().allMatch(row -> row.has(Shape.MOMENT) && row.count(Shape.NUMBER) == 1)
                && rows.stream()
                                .map(row -> row.text(row.first(Shape.NUMBER)))
                                .distinct()
                                .count()
                        == 1
                && rows.stream()
                                .map(row -> TotalLabel.of(row.text(labelCell(row))))
                                .filter(label -> label != null && label.isOpeningOrClosing())
                                .distinct()
                                .count()
                        == 2;
    }

    private static int labelCell(Row row) {
        return IntStream.range(0, row.size())
                .filter(at -> row.shape(at) == Shape.TEXT && TotalLabel.of(row.text(at)) != null)
                .findFirst()
                .orElse(-1);
    }

    private boolean namesGroup(TotalLabel label, Cells last) {
        return Stream.concat(last.texts().stream(), Stream.of(groups)).anyMatch(label::names);
    }

    /** Whether a line of totals shows that subtotals without a label were taken for rows. Only the last needs no label. */
    boolean showsSubtotals(ReportLine line, boolean closing) {
        TotalLabel label = TotalLabel.of(line.row().text(labelCell(line.row())));
        boolean total = label == null
                ? closing && !hasLetters(line.row()) && usual.lacksKeys(line.cells())
                : label.kind() == TotalLabel.Kind.TOTAL && label.isAlone();
        return total
                && line.inPlace()
                && sums.areMultipleOf(line.cells())
                && sums.best(line.cells(), true).sums() == 0;
    }

    /** To be called when a row has been added to the sums, with the row before it. */
    void added(Cells cells, Cells last, boolean afterBlank) {
        for (int cell = 0; cell < Math.min(groups.length, last.size()); cell++) {
            groups[cell] = cells.isBlank(cell) && !last.isBlank(cell) ? last.text(cell) : groups[cell];
        }
        hadGap |= afterBlank && sums.rows() > 1;
        mostMissing = usual.isMisshapen(cells) ? mostMissing : Math.max(mostMissing, usual.missingKeys(cells));
        if (namesake != null && namesake.cells().line() == cells.line()) {
            afterNamesake = sums.here();
        }
        ReportLine first = nameless;
        if (first != null && sums.rows() == 1) {
            afterNameless = sums.here();
        } else if (first != null && afterNameless != null) {
            if (usual.missingKeys(cells) > 0 || sums.rows() > MOST_IN_GROUP) {
                headsGroup = namelessHasSums && sums.rows() <= MOST_IN_GROUP;
                afterNameless = null;
            } else {
                Match match = sums.since(afterNameless, first.cells());
                namelessHasSums = match.rows() > 1 && match.sums() > 0 && match.digits() > 2;
            }
        }
    }

    /** Whether it is the first row, and holds the sums of the rows down to the next that lacks a key, as it does. */
    boolean headsGroup(ReportLine line) {
        return headsGroup && line.equals(nameless);
    }

    /**
     * @param cell that of the label
     * @param unlike whether it lacks something that the rows have
     * @param misplaced whether the label stands among numbers or dates
     * @param ownWords whether it has a name or a date of its own beside the label
     */
    private record Labelled(
            ReportLine line,
            int cell,
            TotalLabel label,
            Match match,
            boolean unlike,
            boolean misplaced,
            boolean ownWords) {}

    /** Without sums, a row is one if it has the next row number, or if rows before it have lacked as much. */
    private boolean isAmongItsLike(Labelled it, Cells last, boolean closing) {
        ReportLine line = it.line();
        if ((it.match().sums() > 0 && (closing || !it.match().isChance()))
                || !line.inPlace()
                || it.label().isOpeningOrClosing()) {
            return false;
        }
        if (UsualRow.follows(line.row(), last)) {
            return !hadTotals;
        }
        boolean own = it.ownWords() || !sums.mayBeTotal(line.cells());
        return own
                && !closing
                && !hadTotals
                && mostMissing > 0
                && usual.missingKeys(line.cells()) <= mostMissing
                && !isCarried(line.row(), last);
    }

    private LineRole total(Labelled it, LineRole before, boolean closing) {
        Match match = it.match();
        if (match.sums() > 0) {
            // Rows of one kind are never left out in part.
            boolean proved = it.unlike() || (!it.ownWords() && namesake == null && isMostlySums(match, it.line()));
            return proved ? LineRole.TOTAL : LineRole.DOUBT;
        }
        boolean counts = it.line().row().texts().contains(Long.toString(sums.rows()));
        boolean ofNoRows = closing && sums.rows() == 0 && match.others() == 0 && !it.ownWords();
        if (it.misplaced()
                || ofNoRows
                || (it.unlike() && (counts || match.others() == 0))
                || (before == LineRole.TOTAL && closing)) {
            return LineRole.TOTAL;
        }
        boolean suspect = it.unlike()
                ? closing || !it.ownWords()
                : closing
                        && !it.ownWords()
                        && namesake == null
                        && sums.mayBeTotal(it.line().cells());
        if (suspect || hadTotals) {
            return LineRole.DOUBT;
        }
        namesake = it.line();
        return LineRole.DATA;
    }

    /** "North total" sums up the rows of North. "Total Energies" is a firm. */
    private LineRole namedTotal(Labelled it, Cells last, LineRole before) {
        boolean group =
                namesGroup(it.label(), last) || it.label().names(it.line().row().text(usual.currency));
        boolean emptier = !it.line().inPlace() || usual.missingKeys(it.line().cells()) > mostMissing;
        if (it.match().isChance() && !group && !it.unlike() && !hadTotals) {
            return LineRole.DATA;
        }
        if (it.match().sums() > 0 && (group || it.match().rows() > 1 || it.misplaced())) {
            // "Colgate Total" may follow "Colgate", and have the same quantity.
            boolean ofGroup = group && (it.match().rows() > 1 || it.unlike() || hadTotals);
            boolean striking =
                    it.match().sums() > 1 && it.match().rows() > 1 && it.match().digits() >= MANY_DIGITS;
            boolean sure = !it.ownWords()
                    && (ofGroup || emptier || striking || it.label().namesMeasure() || before == LineRole.RULE);
            return sure || it.misplaced() ? LineRole.TOTAL : LineRole.DOUBT;
        }
        if (it.misplaced() && !it.ownWords()) {
            return it.line().row().filled() < usual.body.filled() || !it.line().inPlace()
                    ? LineRole.TOTAL
                    : LineRole.DOUBT;
        }
        boolean suspect = group || it.match().sums() > 0 || before == LineRole.TOTAL || before == LineRole.RULE;
        return emptier && !it.ownWords() && suspect ? LineRole.DOUBT : LineRole.DATA;
    }

    private LineRole balance(Labelled it, Cells last, boolean closing) {
        Row row = it.line().row();
        boolean emptier = row.filled() < usual.body.filled();
        boolean edge = closing || sums.rows() == 0;
        if (it.misplaced() || usual.onlyBalances) {
            return LineRole.BALANCE;
        }
        boolean bare = it.label().kind() == TotalLabel.Kind.BALANCE;
        boolean dated = usual.body.has(Shape.MOMENT);
        boolean summed = it.match().isSumOfRows();
        // The word alone also names the rest of a bill, paid after its deposit.
        boolean oneWord = bare && !row.text(it.cell()).contains(" ");
        if (oneWord && hasOwnName(it, last)) {
            boolean carried = usual.body.lacksNumber(row) && isCarried(row, last);
            return emptier && !hadBalanceRow && (edge || carried || summed) ? LineRole.DOUBT : LineRole.DATA;
        }
        boolean account = !dated && row.shape(0) == Shape.NUMBER && it.match().sums() == 0;
        if (dated && usual.body.lacksNumber(row) && row.count(Shape.TEXT) == 1 && !hadBalanceRow) {
            return LineRole.BALANCE;
        }
        if (usual.allLabelled
                || account
                || (!it.unlike() && !emptier && !dated && (it.match().sums() == 0 || it.ownWords()))) {
            return LineRole.DATA;
        }
        if (bare && !it.unlike() && (hadBalanceRow || (it.ownWords() && !dated))) {
            return LineRole.DATA;
        }
        // With the newest row first, the opening balance is at the end.
        boolean closes = (it.label().kind() == TotalLabel.Kind.CLOSING || (!bare && saidClosing))
                && closing
                && dated
                && sums.rows() > 0;
        if (dated && sums.rows() == 0 && !closing && row.has(Shape.MOMENT) && usual.body.hasAllNumbers(row)) {
            // A personal account's first entry, unless a closing balance follows.
            return LineRole.DOUBT;
        }
        if (closes || (emptier && (edge || isCarried(row, last))) || summed) {
            return LineRole.BALANCE;
        }
        return edge || it.unlike() || emptier ? LineRole.DOUBT : LineRole.DATA;
    }

    /** Whether it has an id or a text of its own. Neither a date nor a sign such as CR is one. */
    private boolean hasOwnName(Labelled it, Cells last) {
        Row row = it.line().row();
        return hasOwnId(it, last)
                || (it.line().inPlace()
                        && ownCells(row, it.cell(), last)
                                .anyMatch(cell -> row.shape(cell) == Shape.TEXT
                                        && row.text(cell).length() > LONGEST_SIGN));
    }

    private static boolean hasOwnId(Labelled it, Cells last) {
        String first = it.line().row().text(0);
        return it.line().inPlace()
                && StringUtils.isNumeric(first)
                && !first.equals(last.text(0).strip());
    }

    /** An asterisk is also a wildcard, or stands for a figure that is not given. */
    private LineRole starred(Labelled it) {
        boolean emptier = it.line().row().filled() < usual.body.filled()
                || usual.missingKeys(it.line().cells()) > 0;
        if (it.match().sums() == 0
                || it.ownWords()
                || !it.line().row().words().getFirst().startsWith("*")) {
            return LineRole.DATA;
        }
        // The number of the group, as in "* 4100", is no figure.
        boolean ofGroup = !it.label().isAlone() && it.match().rows() > 1;
        if (emptier && (hadTotals || ofGroup || !it.match().isChance())) {
            return LineRole.TOTAL;
        }
        return it.match().isSumOfRows() ? LineRole.DOUBT : LineRole.DATA;
    }

    private LineRole statistic(Labelled it, Cells last, LineRole before, boolean closing) {
        boolean averages = !it.ownWords() && sums.haveAverages(it.line().cells());
        if (averages && !it.unlike() && it.line().row().count(Shape.NUMBER) < 2) {
            // It may be the middle one of a scale from good to poor.
            return closing ? LineRole.DOUBT : LineRole.DATA;
        }
        if (averages || it.misplaced() || (before == LineRole.TOTAL && !it.ownWords() && (closing || it.unlike()))) {
            return LineRole.TOTAL;
        }
        boolean own = it.ownWords() || (!closing && !hadTotals && hasOwnId(it, last));
        return it.unlike() && !own ? LineRole.DOUBT : LineRole.DATA;
    }

    /** Without a label, only a line that has nothing but sums can be proved, and only by several signs. */
    private LineRole unlabelled(ReportLine line, Match match, Cells last, LineRole before, boolean closing) {
        if (!line.inPlace() || !usual.lacksKeys(line.cells())) {
            return LineRole.DATA;
        }
        boolean marked = before == LineRole.RULE || before == LineRole.TOTAL;
        if (closing
                && sums.rows() == 1
                && usual.lacksAllKeys(line.cells())
                && match.sums() > 0
                && match.others() == 0) {
            return LineRole.TOTAL;
        }
        if (match.sums() == 0 || ((match.rows() < 2 || (match.isChance() && !closing)) && !marked && !hadTotals)) {
            boolean keyless = usual.lacksAllKeys(line.cells());
            boolean setOff = closing && line.apart() && !hadGap && sums.rows() > 0;
            // As the formulas in the unused lines of a form give.
            boolean zeros = closing && keyless && match.sums() + match.others() == 0;
            if (marked || setOff || zeros || (keyless && line.row().filled() == 1 && isCarried(line.row(), last))) {
                return LineRole.DOUBT;
            }
            return keyless && usual.body.labels(line.row()) > 0 ? LineRole.TEXT : LineRole.DATA;
        }
        Row row = line.row();
        boolean bare = !row.has(Shape.MOMENT) && !hasLetters(row);
        boolean sure = marked
                || match.sums() > 1
                || match.rows() >= MANY_ROWS
                || match.digits() >= MANY_DIGITS
                || usual.missingKeys(line.cells()) > 1;
        return (bare || usual.body.labels(row) > 0 || (before == LineRole.RULE && !row.has(Shape.MOMENT)))
                        && match.others() == 0
                        && sure
                ? LineRole.TOTAL
                : LineRole.DOUBT;
    }

    /** But for its currency. */
    private boolean hasLetters(Row row) {
        return IntStream.range(0, row.size())
                .anyMatch(cell -> cell != usual.currency
                        && row.shape(cell) == Shape.TEXT
                        && row.text(cell).chars().anyMatch(Character::isLetter));
    }

    /** A full row may have an id that is a sum by chance. Totals may have an average beside theirs. */
    private static boolean isMostlySums(Match match, ReportLine line) {
        return match.others() == 0 || line.row().shape(0) != Shape.NUMBER;
    }

    /** Whether the row repeats a number of the row before it, as a balance does. One digit repeats by chance. */
    private static boolean isCarried(Row row, Cells last) {
        return IntStream.range(0, row.size())
                .anyMatch(cell -> row.shape(cell) == Shape.NUMBER
                        && row.text(cell).length() > 1
                        && row.text(cell).equals(last.text(cell).strip()));
    }

    private boolean isMisplaced(ReportLine line, int cell) {
        return usual.body.shape(cell).isValue() && (line.inPlace() || cell == 0);
    }

    /** The texts and dates beside the label. What the row before has too, such as a currency or the name of a group, is not its own. */
    private IntStream ownCells(Row row, int label, Cells last) {
        // Fixed widths may cut a label in two.
        TotalLabel whole = TotalLabel.of(row.text(label - 1) + " " + row.text(label));
        boolean cut = label > 0
                && row.shape(label - 1) == Shape.TEXT
                && whole != null
                && whole.isAlone()
                && !Shapes.mask(row.text(label - 1)).contains("9");
        return IntStream.range(0, row.size())
                .filter(cell -> cell != label
                        && cell != usual.currency
                        && !(cut && cell == label - 1)
                        && Shapes.of(StringUtils.strip(row.text(cell), "*")) != Shape.NUMBER
                        && (row.shape(cell) == Shape.TEXT || row.shape(cell) == Shape.MOMENT)
                        && TotalLabel.of(row.text(cell)) == null
                        && !row.text(cell).equals(last.text(cell).strip()));
    }
}
