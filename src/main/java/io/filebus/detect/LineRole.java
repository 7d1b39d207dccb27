package io.filebus.detect;

/** What a record under the header is. */
enum LineRole {
    /** A row, good or bad. */
    DATA(""),
    /** Text that cannot be a row, though nothing shows what it is. It is a bad row. */
    TEXT(""),
    /** The file does not settle it. */
    DOUBT(""),
    RULE("a rule"),
    HEADER("the header again"),
    TITLE("a page title"),
    COMMENT("a comment"),
    REMARK("a remark"),
    TRAILER("a trailer"),
    TOTAL("a row of totals"),
    BALANCE("a balance"),
    MATCHED("matched by format.skipPattern");

    final String description;

    LineRole(String description) {
        this.description = description;
    }

    /** Whether it closes a table that is stated to have only rows. */
    boolean isFooter() {
        return this == RULE || this == REMARK || this == TRAILER || this == TOTAL;
    }

    boolean isLeftOut() {
        return !description.isEmpty();
    }
}
