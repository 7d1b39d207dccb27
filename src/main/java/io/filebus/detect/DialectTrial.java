package io.filebus.detect;

import io.filebus.format.csv.Dialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What comes of cutting a sample by one dialect. Unlike a reader it goes on past any fault, and counts it. */
final class DialectTrial {
    private static final int RECORDS = 1000;

    final String delimiter;
    final String quote;
    final String escape;

    /** Fields that a quote opens and closes. */
    int quoted;

    /** Fields that a quote opens and does not close at their end. */
    int misquoted;

    /** Delimiters that no space follows. */
    int tight;

    /** Quoted fields with a space before the quote. */
    int spacedQuotes;

    int fields;
    int numbers;

    /** The number of fields in each record that is not blank. */
    final List<Integer> widths = new ArrayList<>();

    /** The commonest number of fields, of those above one if there are any. */
    final int width;

    private final String text;
    private double tidiness;
    private int at;

    DialectTrial(String text, String delimiter, String quote, String escape) {
        this.text = text;
        this.delimiter = delimiter;
        this.quote = quote;
        this.escape = escape;
        while (at < text.length() && widths.size() < RECORDS) {
            if (isLineEnd(at)) {
                at++;
            } else {
                record();
            }
        }
        width = commonestWidth();
    }

    int agreeing() {
        return (int) widths.stream().filter(each -> each == width).count();
    }

    /** From 0 to 1: how far the records agree in width, and how much their fields look like single values. */
    double score() {
        if (width < 2) {
            return 0;
        }
        double agreement = 0;
        for (int each : widths) {
            agreement += each == width ? 1 : each > 1 ? 0.6 : 0;
        }
        double opening = widths.getFirst() == width ? 1 : widths.getFirst() > 1 ? 0.95 : 0.9;
        return agreement / widths.size() * tidiness() * opening * (1 - 0.05 / (width - 1));
    }

    /** From 0 to 1: how much the fields look like single values. */
    double tidiness() {
        return widths.isEmpty() ? 1 : tidiness / widths.size();
    }

    private int commonestWidth() {
        Map<Integer, Integer> counts = new HashMap<>();
        int commonest = 1;
        int most = 0;
        for (int each : widths) {
            int count = counts.merge(each, 1, Integer::sum);
            if (each > 1 && count >= most) {
                commonest = each;
                most = count;
            }
        }
        return commonest;
    }

    private void record() {
        int start = at;
        int count = 0;
        double sum = 0;
        double worst = 1;
        while (true) {
            double tidy = field();
            count++;
            sum += tidy;
            worst = Math.min(worst, tidy);
            if (!isDelimiter(at)) {
                break;
            }
            at += delimiter.length();
            tight += isLineEnd(at) || text.charAt(at) == ' ' ? 0 : 1;
        }
        if (!text.substring(start, at).isBlank()) {
            widths.add(count);
            fields += count;
            tidiness += (sum / count + worst) / 2;
        }
    }

    private double field() {
        int start = at;
        int opening = pastSpaces(at);
        boolean opens = !quote.isEmpty() && text.startsWith(quote, opening);
        if (opens) {
            int end = pastSpaces(pastClosingQuote(opening + quote.length()));
            if (end <= text.length() && (isLineEnd(end) || isDelimiter(end))) {
                quoted++;
                spacedQuotes += opening > start && text.charAt(start) == ' ' ? 1 : 0;
                at = end;
                return 1;
            }
            misquoted++;
        }
        while (!isLineEnd(at) && !isDelimiter(at)) {
            at += !isEscape(at) || at + 1 == text.length() ? 1 : text.startsWith("\r\n", at + 1) ? 3 : 2;
        }
        int end = at;
        while (end > opening && Dialect.isBlank(text.charAt(end - 1)) && isDelimiter(at)) {
            end--;
        }
        return opens ? 0.2 : tidiness(opening, end);
    }

    /** Past the end of the text if the quote is never closed. */
    private int pastClosingQuote(int from) {
        for (int i = from; i < text.length(); i++) {
            if (isEscape(i)) {
                i++;
            } else if (text.startsWith(quote, i)) {
                if (!text.startsWith(quote, i + 1)) {
                    return i + 1;
                }
                i++;
            }
        }
        return text.length() + 1;
    }

    private double tidiness(int start, int end) {
        double tidy = 1;
        boolean number = start < end;
        boolean comma = false;
        for (int i = start; i < end; i++) {
            char c = text.charAt(i);
            boolean spaced = i + 1 < end && text.charAt(i + 1) == ' ';
            number &= (c >= '0' && c <= '9') || c == '.' || c == ',' || c == '-' || c == '+';
            if (c == ',') {
                boolean inNumber = i > start
                        && i + 1 < end
                        && Character.isDigit(text.charAt(i - 1))
                        && Character.isDigit(text.charAt(i + 1));
                tidy = Math.min(tidy, spaced ? 0.85 : inNumber && !comma ? 0.97 : inNumber ? 0.7 : 0.45);
                comma = true;
            } else if (c == ';' || c == '|' || c == '\t') {
                tidy = Math.min(tidy, c == '\t' ? 0.2 : spaced ? 0.7 : 0.35);
            } else if (c == ' ' && spaced && i + 2 < end && text.charAt(i + 2) != ' ') {
                tidy = Math.min(tidy, 0.6);
            } else if (c == '"') {
                tidy = Math.min(tidy, i == start || i == end - 1 ? 0.5 : 0.8);
            }
        }
        numbers += number ? 1 : 0;
        return tidy;
    }

    private int pastSpaces(int from) {
        int i = from;
        while (i < text.length() && Dialect.isBlank(text.charAt(i)) && !isDelimiter(i)) {
            i++;
        }
        return i;
    }

    private boolean isEscape(int i) {
        return !escape.isEmpty() && text.charAt(i) == escape.charAt(0) && !escape.equals(quote);
    }

    private boolean isDelimiter(int i) {
        return !delimiter.isEmpty() && text.startsWith(delimiter, i);
    }

    private boolean isLineEnd(int i) {
        return i >= text.length() || text.charAt(i) == '\n' || text.charAt(i) == '\r';
    }
}
